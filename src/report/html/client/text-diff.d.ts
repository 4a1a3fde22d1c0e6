export interface Piece {
  text: string;
  changed?: boolean;
  /** How many unchanged characters it stands for. */
  skipped?: number;
}

export function differInSpaceOnly(before: string, after: string): boolean;
export function diffTexts(before: string, after: string): [Piece[], Piece[]];
export function nearChanges(pieces: Piece[]): Piece[];
