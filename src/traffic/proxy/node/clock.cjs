// Gives a command's Node processes the trial's clock, by the same code that serves a pipeline in our own process.
const { openSync, readSync } = require('node:fs');
// By way of dist/, which is also right when samefacts is run from its source.
const { patchDate } = require('../../../../dist/engine/clock/patch-date.js');
const { RunningClock } = require('../../../../dist/engine/clock/running-clock.js');

/** samefacts rewrites the file for each trial of a worker. */
function install(path) {
  const [file, bytes] = [openSync(path), Buffer.alloc(32)];
  let clock;
  patchDate(() => {
    const text = bytes.toString('latin1', 0, readSync(file, bytes, 0, bytes.length, 0)).trim();
    if (text !== '' && Number(text) !== clock?.startsAt) clock = new RunningClock(Number(text));
    return clock;
  });
}

module.exports = { install };
