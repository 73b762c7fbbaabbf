import type { Matrix, Point } from './geometry.js';

// What PDF.js gives for a page, which its own types leave open.

export interface Glyph {
  unicode: string;
  width: number;
  isSpace: boolean;
}

export interface Font {
  name?: string;
  fontMatrix?: Matrix;
  vertical?: boolean;
}

/** The arguments of the commands that matter here, as PDF.js lists them. */
export type Command =
  | ['save' | 'restore' | 'beginText' | 'nextLine' | 'clip' | 'eoClip' | 'shadingFill' | 'setFillColorN']
  | ['paintFormXObjectEnd' | 'endAnnotation' | 'beginMarkedContent' | 'endMarkedContent']
  | ['paintImageXObject' | 'paintInlineImageXObject' | 'paintImageMaskXObject' | 'setFillTransparent']
  | ['transform', ...Matrix]
  | ['setTextMatrix', Matrix]
  | ['moveText' | 'setLeadingMoveText', ...Point]
  | [
      (
        | 'setCharSpacing'
        | 'setWordSpacing'
        | 'setHScale'
        | 'setLeading'
        | 'setTextRise'
        | 'setTextRenderingMode'
      ),
      number,
    ]
  | ['setFont', string, number]
  | ['setFillRGBColor' | 'setStrokeRGBColor', string]
  | ['setGState', [string, unknown][]]
  | ['showText', (Glyph | number)[]]
  | ['constructPath', number, [Float32Array | null]]
  | ['paintFormXObjectBegin', Matrix | null]
  | ['beginAnnotation', string, unknown, Matrix, Matrix]
  | ['beginMarkedContentProps', string, unknown];
