"use strict";

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

// A race's frames. `Film` in sgdviz/export/media/web/frames.py says how they are stored.
class Film {
  static async unpack(data, width, height) {
    const stream = new Blob([bytesOf(data.changes)]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Film(new Uint8Array(await new Response(stream).arrayBuffer()), bytesOf(data.colours), width, height);
  }

  constructor(changes, rgb, width, height) {
    const rgba = new Uint8Array(4 * 256).fill(255);
    rgb.forEach((value, at) => (rgba[at + Math.floor(at / 3)] = value));
    this.colours = new Uint32Array(rgba.buffer);
    this.changes = changes;
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.frame = -1;
    this.read = 0;
  }

  imageOf(frame) {
    if (frame < this.frame) [this.frame, this.read] = [-1, 0];
    for (; this.frame < frame; this.frame++) this.applyNextFrame();
    return this.image;
  }

  applyNextFrame() {
    const { changes, pixels, colours } = this;
    const number = (at, count) =>
      changes[at] | (changes[at + count] << 8) | (changes[at + 2 * count] << 16) | (changes[at + 3 * count] << 24);
    const runs = number(this.read, 1);
    const skips = this.read + 4;
    const lengths = skips + 4 * runs;
    let read = lengths + 4 * runs;
    for (let run = 0, pixel = 0; run < runs; run++) {
      pixel += number(skips + run, runs);
      for (const end = pixel + number(lengths + run, runs); pixel < end; ) pixels[pixel++] = colours[changes[read++]];
    }
    this.read = read;
  }
}

class Player {
  // Only one film is unpacked at a time, since a phone has little memory.
  static latest = null;

  constructor(figure) {
    this.images = [...figure.querySelector(".cards").querySelectorAll("img")];
    this.button = figure.querySelector("button");
    this.slider = figure.querySelector("input");
    this.status = figure.querySelector("[role=status]");
    this.source = figure.querySelector("script");
    this.last = Number(this.slider.max);
    this.playing = false;
    this.button.addEventListener("click", () => (this.playing ? this.pause() : this.play()));
    this.slider.addEventListener("input", () => this.seek(this.frame));
    figure.querySelector(".controls").hidden = false;
    figure.querySelector(".end").hidden = true;
  }

  get frame() {
    return this.slider.valueAsNumber;
  }

  get sizes() {
    return this.images.map((image) => ["width", "height"].map((side) => Number(image.getAttribute(side))));
  }

  play() {
    this.show(this.frame === this.last ? 0 : this.frame);
    this.playing = true;
    this.label();
    const { seconds } = this.data;
    let began = null;
    const tick = (now) => {
      began ??= now - 1000 * seconds[this.frame];
      const frame = seconds.findLastIndex((time) => 1000 * time <= now - began + 1);
      if (frame > this.frame) this.show(frame);
      if (frame === this.last) this.pause();
      else this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  pause() {
    this.stop();
    this.describe();
    this.status.textContent = this.data.words[this.frame];
  }

  seek(frame) {
    this.stop();
    this.show(frame);
    this.describe();
  }

  stop() {
    cancelAnimationFrame(this.request);
    this.playing = false;
    this.label();
  }

  label() {
    this.button.textContent = this.playing ? "Pause" : this.frame === this.last ? "Replay" : "Play";
  }

  // Not while it plays, when a screen reader would never stop talking.
  describe() {
    const words = this.data.words[this.frame];
    this.slider.setAttribute("aria-valuetext", words);
    this.images[1].alt = `Scoreboard. ${words}`;
  }

  async show(frame) {
    this.slider.value = frame;
    this.label();
    if (Player.latest !== this) this.takeOver();
    const film = await this.film;
    const image = film.imageOf(this.frame);
    this.canvases ??= this.images.map((each, index) => {
      const canvas = document.createElement("canvas");
      [canvas.width, canvas.height] = this.sizes[index];
      canvas.setAttribute("aria-hidden", "true");
      return each.parentNode.appendChild(canvas);
    });
    const [main, rest] = this.canvases;
    main.getContext("2d").putImageData(image, 0, 0);
    rest.getContext("2d").putImageData(image, 0, -main.height);
  }

  takeOver() {
    const other = Player.latest;
    if (other?.playing) other.pause();
    if (other) other.film = null;
    Player.latest = this;
    const [[width, main], [, rest]] = this.sizes;
    this.data ??= JSON.parse(this.source.textContent);
    this.film = Film.unpack(this.data, width, main + rest);
  }
}

// An older browser keeps the pictures of each race's start and end.
if ("DecompressionStream" in window && "findLastIndex" in Array.prototype) {
  for (const controls of document.querySelectorAll(".controls")) {
    const figure = controls.parentNode;
    const player = new Player(figure);
    const answer = figure.nextElementSibling;
    // An answer speaks of the end of the race above it.
    if (answer?.matches(".answer")) answer.addEventListener("toggle", () => answer.open && player.seek(player.last));
  }
}
