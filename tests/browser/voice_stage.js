// Stands in for the browser's speech services, which would call out, and on request for the microphone.
window.stage = {
  spoken: [],
  speaking: [],
  recognitions: [],
  tracks: [],

  replaceMicrophone() {
    navigator.mediaDevices.getUserMedia = async () => {
      stage.context ??= new AudioContext();
      stage.microphone = stage.context.createMediaStreamDestination();
      stage.tracks.push(...stage.microphone.stream.getTracks());
      const hum = new ConstantSourceNode(stage.context, { offset: 0 });
      hum.connect(stage.microphone);
      hum.start();
      return stage.microphone.stream;
    };
  },

  /** Play an audio file into the replaced microphone, to its end. */
  async say(bytes) {
    const buffer = await stage.context.decodeAudioData(new Uint8Array(bytes).buffer);
    const source = new AudioBufferSourceNode(stage.context, { buffer });
    source.connect(stage.microphone);
    source.start();
    await new Promise((resolve) => (source.onended = resolve));
  },

  /** A reply is read until this is called, or the page cancels it. */
  finishReading() {
    for (const utterance of stage.speaking.splice(0)) utterance.onend?.();
  },
};

speechSynthesis.speak = (utterance) => {
  stage.spoken.push(utterance.text);
  stage.speaking.push(utterance);
};
speechSynthesis.cancel = stage.finishReading;
speechSynthesis.getVoices = () => [];

window.SpeechRecognition = window.webkitSpeechRecognition = class {
  start() {
    stage.recognitions.push(this);
  }
  hear(transcript) {
    this.onresult({ results: [[{ transcript }]] });
  }
  stop() {
    stage.recognitions = stage.recognitions.filter((each) => each !== this);
    queueMicrotask(() => this.onend());
  }
  abort() {
    this.stop();
  }
};
