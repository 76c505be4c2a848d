export { VoiceControls } from "./VoiceControls";
