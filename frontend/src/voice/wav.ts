import { SAMPLE_RATE } from "../wire";
import type { Block } from "./microphone";

/** The blocks as a WAV file at the rate that recognisers use, a third of the bytes to upload. */
export async function toWav(blocks: Block[]): Promise<Blob> {
  const length = blocks.reduce((sum, block) => sum + block.samples.length, 0);
  const buffer = new AudioBuffer({ length, sampleRate: blocks[0]?.rate ?? SAMPLE_RATE });
  let offset = 0;
  for (const { samples } of blocks) {
    buffer.getChannelData(0).set(samples, offset);
    offset += samples.length;
  }
  const context = new OfflineAudioContext(1, Math.ceil(buffer.duration * SAMPLE_RATE), SAMPLE_RATE);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
  const samples = (await context.startRendering()).getChannelData(0);
  const pcm = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * 0x7fff);
  const u16 = Uint16Array.of.bind(Uint16Array);
  const u32 = Uint32Array.of.bind(Uint32Array);
  const format = ["fmt ", u32(16), u16(1, 1), u32(SAMPLE_RATE, SAMPLE_RATE * 2), u16(2, 16)];
  const parts = ["RIFF", u32(36 + pcm.byteLength), "WAVE", ...format, "data", u32(pcm.byteLength), pcm];
  return new Blob(parts, { type: "audio/wav" });
}
