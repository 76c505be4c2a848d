// Runs on the audio thread, and hands the microphone's samples to the page about fifty times a second.
const BLOCK = 1024;

registerProcessor(
  "tap",
  class extends AudioWorkletProcessor {
    block = new Float32Array(BLOCK);
    filled = 0;
    wanted = true;

    constructor() {
      super();
      this.port.onmessage = () => {
        this.wanted = false;
      };
    }

    process([[samples]]) {
      for (const sample of samples ?? []) {
        this.block[this.filled++] = sample;
        if (this.filled === BLOCK) {
          this.port.postMessage(this.block);
          this.filled = 0;
        }
      }
      return this.wanted;
    }
  },
);
