export { simulatedAgent } from './agent.ts';
export type { Chance } from './chance.ts';
export { startDemo } from './demo-scenario.ts';
export type { Service } from './json-server.ts';
export { startQuiz } from './quiz.ts';
export { type Claim, type Reading, readDocuments } from './reading.ts';
export { MODEL_ORIGIN, SEARCH_ORIGIN, type Simulation, type SimulationOptions, startSimulation } from './simulation.ts';
export { type Behaviour, type Chat, noisyForecast, standIn, writeQueries } from './stand-in.ts';
