import { mean } from '../moments.ts';
import { defineRule, probabilitiesOf } from './rule.ts';

export const meanRule = defineRule('mean', {}, { combine: (members) => mean(probabilitiesOf(members)) });
