import { InputError } from '../domain/errors.ts';
import { validate } from '../domain/validate.ts';
import { modeSchema, openFrozen } from '../engine/open-frozen.ts';
import { type EvidenceServer, startEvidenceServer } from '../traffic/serve/evidence-server.ts';

export interface ServeOptions {
  /** 0 takes any that is free. */
  port?: number | undefined;
  evidence?: string | undefined;
  /** Told of each request that the recording cannot answer. */
  onMiss?: ((message: string) => void) | undefined;
}

/** Serves the evidence of a recording, or of a scenario's recording, until it is closed. */
export async function serve(source: string, options: ServeOptions = {}): Promise<EvidenceServer> {
  const { port = 0, evidence, onMiss = () => {} } = options;
  const frozen = await openFrozen(source, validate(modeSchema, evidence, '--evidence'));
  try {
    if (frozen.sources.isEmpty()) {
      throw new InputError(`${frozen.recording.path} holds no evidence to serve. Run \`samefacts record\` first.`);
    }
    const { index, close } = await startEvidenceServer(frozen, { port, onMiss });
    return { index, close: () => close().finally(() => frozen.recording.close()) };
  } catch (error) {
    frozen.recording.close();
    throw error;
  }
}
