import { clusteredMean } from '../../build/scoring/clustered-mean.js';
import { groupBy } from '../../build/scoring/group-by.js';
import { mean } from '../../build/scoring/moments.js';
import { predictionPowered } from '../../build/scoring/prediction-powered.js';
import { generator } from './worlds.mjs';

const covers = ([low, high], truth) => Number(low <= truth && truth <= high);
const widthOf = ({ interval: [low, high] }) => high - low;

function measurePair(pairs, judge, draws, { uniform }) {
  const gaps = (rater) => pairs.map(([from, to]) => to[rater] - from[rater]);
  const truth = mean(gaps('human'));
  const results = Array.from({ length: draws }, () => {
    const shuffled = pairs.map((pair) => [uniform(), pair]).sort(([a], [b]) => a - b);
    const rated = shuffled.map(([, pair], at) => {
      const [baseline, candidate] = pair.map((one) => ({
        score: one[judge],
        label: at < pairs.length / 3 ? one.human : undefined,
      }));
      return { baseline, candidate };
    });
    return predictionPowered(rated);
  });
  return {
    uncorrected: covers(clusteredMean(gaps(judge).map((gap) => [gap])).interval, truth),
    covered: mean(results.map(({ corrected }) => covers(corrected.interval, truth))),
    corrected: mean(results.map(({ corrected }) => widthOf(corrected))),
    labelsAlone: mean(results.map(({ labelsAlone }) => widthOf(labelsAlone))),
  };
}

/** Over every pair of systems, with a random third of the questions labelled. The truth is people's difference on all. */
export function measureCorrection(rows, judge, draws) {
  const usable = rows.filter(({ accepted }) => accepted.human !== null && accepted[judge] !== null);
  const systems = [...groupBy(usable, (row) => row.system).values()].map(
    (own) => new Map(own.map((row) => [row.question_id, row.accepted])),
  );
  const random = generator(1);
  const results = systems.flatMap((from, at) =>
    systems.slice(at + 1).map((to) => {
      const pairs = [...from].filter(([id]) => to.has(id)).map(([id, accepted]) => [accepted, to.get(id)]);
      return measurePair(pairs, judge, draws, random);
    }),
  );
  const average = (name) => mean(results.map((result) => result[name]));
  return {
    uncorrected: average('uncorrected'),
    covered: average('covered'),
    worstPair: Math.min(...results.map(({ covered }) => covered)),
    width: average('corrected') / average('labelsAlone'),
  };
}
