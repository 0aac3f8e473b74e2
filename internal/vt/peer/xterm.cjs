// Serves xterm.js to the Go package beside it: a JSON request on each line of
// standard input, and a JSON answer on each line of standard output.
const readline = require('node:readline');
const { Terminal } = require('@xterm/headless');
const { Unicode11Addon } = require('@xterm/addon-unicode11');

function open({ cols, rows, scrollback }) {
  const term = new Terminal({ cols, rows, scrollback, allowProposedApi: true, logLevel: 'off' });
  term.loadAddon(new Unicode11Addon());
  term.unicode.activeVersion = '11';
  return term;
}

function play(term, data, writeSize) {
  for (let at = 0; at < data.length; at += writeSize) term.write(data.subarray(at, at + writeSize));
  return new Promise((parsed) => term.write('', parsed));
}

// Colours and attributes are numbered as in package vt.
const colour = (value, palette, rgb) => (palette ? (1 << 24) | value : rgb ? (2 << 24) | value : 0);
const attributes = ['Bold', 'Dim', 'Italic', 'Blink', 'Inverse', 'Invisible', 'Strikethrough', 'Overline'];

function describe(term, cell) {
  const extended = cell.hasExtendedAttrs() ? cell.extended : {};
  return {
    text: cell.getChars(),
    width: cell.getWidth(),
    // Links and the kind of underline are not in the public interface.
    link: extended.urlId ? term._core._oscLinkService.getLinkData(extended.urlId)?.uri : undefined,
    style: {
      fg: colour(cell.getFgColor(), cell.isFgPalette(), cell.isFgRGB()),
      bg: colour(cell.getBgColor(), cell.isBgPalette(), cell.isBgRGB()),
      attr: attributes.reduce((set, name, bit) => (cell['is' + name]() ? set | (1 << bit) : set), 0),
      underline: cell.isUnderline() ? extended.underlineStyle ?? 1 : 0,
    },
  };
}

function snapshot(term) {
  const buffer = term.buffer.active;
  const lines = Array.from({ length: buffer.length }, (_, y) => {
    const line = buffer.getLine(y);
    const cells = Array.from({ length: term.cols }, (_, x) => line.getCell(x));
    while (cells.at(-1)?.getWidth() === 1 && !cells.at(-1).getCode() && cells.at(-1).isBgDefault()) cells.pop();
    return {
      cells: cells.map((cell) => describe(term, cell)),
      wrapped: y + 1 < buffer.length && buffer.getLine(y + 1).isWrapped,
    };
  });
  return { lines, cursor: { line: buffer.baseY + buffer.cursorY, col: Math.min(buffer.cursorX, term.cols - 1) } };
}

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function liveBytes() {
  for (let i = 0; i < 3; i++) {
    gc();
    await new Promise((swept) => setTimeout(swept, 20));
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

// Kept for good, so that none is freed while another is being measured.
const measured = [];

const operations = {
  async screen(job, data) {
    const term = open(job);
    await play(term, data, job.writeSize);
    return snapshot(term);
  },
  async speed(job, data) {
    const term = open(job);
    await play(term, data, job.writeSize);
    const start = cpuSeconds();
    let bytes = 0;
    for (; cpuSeconds() - start < job.seconds; bytes += data.length) await play(term, data, job.writeSize);
    return bytes / (cpuSeconds() - start);
  },
  async heap(job, data) {
    const grow = async () => {
      measured.push(open(job));
      await play(measured.at(-1), data, job.writeSize);
      return liveBytes();
    };
    const before = await grow(); // also lets go of the last request
    return (await grow()) - before;
  },
};

// Node would quote the line at fault, which is all of the minified xterm.js.
process.on('uncaughtException', (error) => {
  console.error(error.stack);
  process.exit(1);
});

(async () => {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const job = JSON.parse(line);
    console.log(JSON.stringify(await operations[job.operation](job, Buffer.from(job.data ?? '', 'base64'))));
  }
})();
