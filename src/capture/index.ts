export { type Capture, type CapturedQuestion, type CaptureOptions, openCapture } from './open-capture.ts';
export type { CaptureCounts } from './writer.ts';
