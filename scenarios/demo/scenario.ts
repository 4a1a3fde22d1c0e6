// The scenario behind `samefacts demo`; its configurations are in src/simulation/demo-scenario.ts. All of it is simulated.
// To remake the recording: npm run build && node scenarios/demo/remake.mjs
import { defineScenario } from 'samefacts';
import { startDemo } from 'samefacts/simulation';

const { scenario } = await startDemo();

export default defineScenario({ ...scenario, recording: '../../recordings/demo.db' });
