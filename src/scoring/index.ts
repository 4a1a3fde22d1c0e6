export { type Aggregation, aggregate } from './aggregation.ts';
