import { type VerifyOptions, verify } from '../../commands/verify.ts';
import { EXIT } from '../../domain/errors.ts';
import { verificationBlocks } from '../../report/housekeeping.ts';
import { type JsonFlag, print } from '../print.ts';

export async function run(recording: string, flags: VerifyOptions & JsonFlag): Promise<void> {
  const result = await verify(recording, flags);
  print(result, flags, verificationBlocks);
  if (!result.ok) process.exitCode = EXIT.untrusted;
}
