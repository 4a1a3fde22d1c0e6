import { type Description, descriptionOf } from '../queries/description.ts';
import { withRecording } from '../store/recording.ts';

/** What a recording holds: its questions and their evidence, and each configuration's accepted and newest run. */
export function describeRecording(recording: string): Promise<Description> {
  return withRecording(recording, 'read', descriptionOf);
}
