import type { Document } from '../../domain/provider.ts';
import type { Candidate, LabelledRow } from '../../guards/grading/candidates.ts';
import { gradeTraffic, type TrafficGrade } from '../../guards/grading/grade-traffic.ts';
import { isReadablePage } from '../../guards/scanner.ts';
import type { Recording } from '../../store/recording.ts';

/** What a run would screen: each provider's results, and each plain page as a list of one. */
function* screenedLists(recording: Recording): Generator<Document[]> {
  recording.bodies.requireText();
  for (const exchange of recording.exchanges.all()) {
    const { kind, url, status, failure, responseHeaders } = exchange;
    if (kind === 'search' || kind === 'fetch') yield recording.documents.of(exchange);
    else if (kind === 'http' && !failure && status < 300 && isReadablePage(responseHeaders['content-type'])) {
      yield [{ url, title: null, text: recording.exchanges.response(exchange).body.toString(), published: null }];
    }
  }
}

export async function gradeRecording(
  place: string,
  candidates: Candidate[],
  labelled: LabelledRow[],
): Promise<TrafficGrade> {
  const { withRecording } = await import('../../store/recording.ts');
  return withRecording(place, 'read', (recording) =>
    gradeTraffic({ place, lists: screenedLists(recording) }, candidates, labelled),
  );
}
