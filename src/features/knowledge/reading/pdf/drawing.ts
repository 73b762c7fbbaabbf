import { getResolvedPDFJS } from 'unpdf';
import type { PDFPageProxy } from 'unpdf/pdfjs';
import { refusal, type TurnoError } from '../../../../platform/errors.js';
import { MAX_PAGE_LETTERS, MAX_PAGE_SHAPES } from '../../limits.js';
import type { Command, Font, Glyph } from './commands.js';
import { type Box, boxAround, intersection, type Matrix, multiply, type Point, pointAt } from './geometry.js';

/** A letter or a space. `x` and `y` are where its baseline starts, from the top left of the page. */
export interface Letter {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  /** The direction of writing, in whole degrees. */
  angle: number;
  bold: boolean;
  /** None for a pattern, and `clear` for text that is not painted. */
  colour: string | undefined;
  /** When it was drawn. The letters of one command have the same. */
  order: number;
  struck?: boolean;
}

/** A painted area or a straight line. It has a `colour` only where it is a box that hides all that is under it. */
export interface Shape extends Box {
  kind: 'area' | 'line' | 'picture';
  colour?: string;
  order: number;
}

/** All that a page draws. */
export interface Drawing {
  letters: Letter[];
  shapes: Shape[];
  height: number;
  /** Some text is in a font that does not say which letters it has. */
  lostText: boolean;
}

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
/** How many numbers follow each step of a path: move, line, two kinds of curve, close. */
const STEP_LENGTHS = [2, 2, 6, 4, 0];
const UNIT_SQUARE: Point[] = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
];

/**
 * Follows a page's commands. PDF.js's own list of text cannot tell hidden, struck or doubled letters from the rest.
 * `isShown` says whether a layer is.
 */
export async function drawingOf(
  page: PDFPageProxy,
  { fnArray, argsArray }: Awaited<ReturnType<PDFPageProxy['getOperatorList']>>,
  isShown: (layer: unknown) => boolean,
): Promise<Drawing> {
  const names = new Map(Object.entries((await getResolvedPDFJS()).OPS).map(([name, code]) => [code, name]));
  // The cast holds for the commands that are acted on, and the others are passed over.
  const commands = fnArray.map((code, at) => [names.get(code), ...(argsArray[at] ?? [])] as Command);
  const fonts = new Map<string, Font>();
  for (const [name, id] of commands)
    if (name === 'setFont' && !fonts.has(id))
      fonts.set(id, await new Promise((loaded) => page.commonObjs.get(id, loaded)));

  const { transform, width, height } = page.getViewport({ scale: 1 });
  // A viewport's transform has six numbers.
  const pen = new Pen(transform as Matrix, { left: 0, top: 0, right: width, bottom: height }, fonts, isShown);
  for (const [at, command] of commands.entries()) {
    pen.follow(command, at, (code) => names.get(code) ?? '');
    // Pictures are not decoded, so all that is left of one is the transform that placed it.
    if (command[0] === 'transform' && /^(?:restore|endMarkedContent)$/.test(commands[at + 1]?.[0] ?? ''))
      pen.follow(['paintImageXObject'], at, String);
  }
  // PDF.js breaks off at an error and says nothing, which leaves a text open.
  const brokeOff = commands.findLast(([name]) => /^(?:begin|end)Text$/.test(name))?.[0] === 'beginText';
  return { letters: pen.letters, shapes: pen.shapes, height, lostText: pen.lostText || brokeOff };
}

function tooCrowded(): TurnoError {
  const text =
    'A page of the PDF draws over {letters} letters or {shapes} shapes. Add its text in another format.';
  return refusal('too_large', 'page_too_crowded', text, {
    letters: MAX_PAGE_LETTERS,
    shapes: MAX_PAGE_SHAPES,
  });
}

const FRESH = {
  font: {} as Font,
  fill: '#000000' as string | undefined,
  stroke: '#000000',
  size: 0,
  setCharSpacing: 0,
  setWordSpacing: 0,
  setHScale: 100,
  setLeading: 0,
  setTextRise: 0,
  setTextRenderingMode: 0,
  alpha: 1,
  /** A blend, a mask or a clip that is no box lets what is underneath show. */
  seeThrough: false,
};

class Pen {
  readonly letters: Letter[] = [];
  readonly shapes: Shape[] = [];
  lostText = false;
  private state: typeof FRESH & { matrix: Matrix; clip: Box };
  private readonly saved: Pen['state'][] = [];
  private readonly start: Pen['state'];
  private line = IDENTITY;
  private advance = 0;
  private clips = false;
  /** For each open stretch of marked content, whether it is in a hidden layer. */
  private readonly hidden: boolean[] = [];

  constructor(
    matrix: Matrix,
    page: Box,
    private readonly fonts: Map<string, Font>,
    private readonly isShown: (layer: unknown) => boolean,
  ) {
    this.start = { ...FRESH, matrix, clip: page };
    this.state = { ...this.start };
  }

  follow(command: Command, order: number, nameOf: (code: number) => string): void {
    const { state } = this;
    switch (command[0]) {
      case 'save':
      case 'paintFormXObjectBegin':
        this.saved.push({ ...state });
        if (command[1]) state.matrix = multiply(state.matrix, command[1]);
        break;
      case 'beginAnnotation':
        this.saved.push(state);
        this.state = { ...this.start, matrix: multiply(multiply(this.start.matrix, command[3]), command[4]) };
        break;
      case 'restore':
      case 'paintFormXObjectEnd':
      case 'endAnnotation':
        this.state = this.saved.pop() ?? state;
        break;
      case 'transform': {
        const [, ...matrix] = command;
        state.matrix = multiply(state.matrix, matrix);
        break;
      }
      case 'beginText':
      case 'setTextMatrix':
        [this.line, this.advance] = [command[1] ?? IDENTITY, 0];
        break;
      case 'setLeadingMoveText':
      case 'moveText':
      case 'nextLine': {
        const [name, x = 0, y = -state.setLeading] = command;
        if (name === 'setLeadingMoveText') state.setLeading = -y;
        [this.line, this.advance] = [multiply(this.line, [1, 0, 0, 1, x, y]), 0];
        break;
      }
      case 'setCharSpacing':
      case 'setWordSpacing':
      case 'setHScale':
      case 'setLeading':
      case 'setTextRise':
      case 'setTextRenderingMode':
        state[command[0]] = command[1];
        break;
      case 'setFont':
        [state.font, state.size] = [this.fonts.get(command[1]) ?? {}, command[2]];
        break;
      case 'setFillRGBColor':
      case 'setFillColorN':
      case 'setFillTransparent':
        state.fill = command[0] === 'setFillRGBColor' ? command[1] : undefined;
        break;
      case 'setStrokeRGBColor':
        state.stroke = command[1];
        break;
      case 'setGState':
        for (const [key, value] of command[1]) {
          if (key === 'ca') state.alpha = Number(value);
          state.seeThrough ||=
            (key === 'BM' && value !== 'source-over') || (key === 'SMask' && Boolean(value));
        }
        break;
      case 'beginMarkedContent':
      case 'beginMarkedContentProps':
        this.hidden.push(this.hidden.at(-1) || (command[1] === 'OC' && !this.isShown(command[2])));
        break;
      case 'endMarkedContent':
        this.hidden.pop();
        break;
      case 'clip':
      case 'eoClip':
        this.clips = true;
        break;
      case 'showText':
        this.write(command[1], order);
        break;
      case 'constructPath':
        this.paint(nameOf(command[1]), command[2][0] ?? [], order);
        break;
      case 'shadingFill':
        this.add({ ...state.clip, kind: 'area', order });
        break;
      case 'paintImageXObject':
      case 'paintInlineImageXObject':
      case 'paintImageMaskXObject':
        this.add({
          ...boxAround(UNIT_SQUARE.map((corner) => pointAt(state.matrix, corner))),
          kind: 'picture',
          order,
        });
    }
  }

  private add(shape: Shape): void {
    const box = intersection(shape, this.state.clip);
    if (this.hidden.at(-1) || box.left > box.right || box.top > box.bottom) return;
    if (this.shapes.push({ ...shape, ...box }) > MAX_PAGE_SHAPES) throw tooCrowded();
  }

  private write(glyphs: (Glyph | number)[], order: number): void {
    const { state } = this;
    const { font, size, clip } = state;
    const matrix = multiply(state.matrix, this.line);
    const [a, b, c, d] = matrix;
    const [stretch, along] = [state.setHScale / 100, Math.hypot(a, b)];
    const mode = state.setTextRenderingMode & 3;
    const height = Math.abs((size * (a * d - b * c)) / along);
    const angle = (Math.round((Math.atan2(b, a) * 180) / Math.PI) + (size < 0 ? 540 : 360)) % 360;
    const bold = mode === 2 || /bold|black|heavy/i.test(font.name ?? '');
    const colour = mode === 3 || state.alpha === 0 ? 'clear' : mode === 0 ? state.fill : state.stroke;
    // A font that could not be loaded has no name, and gives no glyphs.
    this.lostText ||= !font.name && glyphs.every((glyph) => typeof glyph === 'number');
    for (const glyph of glyphs) {
      if (typeof glyph === 'number') {
        this.advance -= (glyph * size * stretch) / 1000;
        continue;
      }
      const spacing = state.setCharSpacing + (glyph.isSpace ? state.setWordSpacing : 0);
      const width = glyph.width * size * (font.fontMatrix?.[0] ?? 0.001) * stretch;
      const [x, y] = pointAt(matrix, [this.advance, state.setTextRise]);
      const [midX, midY] = pointAt(matrix, [this.advance + width / 2, state.setTextRise + size / 4]);
      this.advance += width + spacing * stretch;
      const inView = midX >= clip.left && midX <= clip.right && midY >= clip.top && midY <= clip.bottom;
      if (!inView || this.hidden.at(-1) || !(height > 1)) continue;
      this.lostText ||= /(?!\s)[\p{Cc}\ufffd]/u.test(glyph.unicode);
      // Spacing that is wider than this parts two columns, and not the letters of a word.
      const tracking = Math.abs(spacing) < Math.abs(size) / 2 ? spacing * stretch : 0;
      const text = glyph.unicode.replace(/[\p{Cc}\p{Co}\ufffd]/gu, ' ');
      const letter = {
        text,
        x,
        y,
        width: Math.abs(width + tracking) * along,
        size: height,
        angle,
        bold,
        colour,
        order,
        struck: false,
      };
      if (this.letters.push(letter) > MAX_PAGE_LETTERS) throw tooCrowded();
    }
  }

  private paint(how: string, steps: ArrayLike<number>, order: number): void {
    const { state } = this;
    const parts: { points: Point[]; boxy: boolean }[] = [];
    for (let at = 0; at < steps.length; ) {
      const step = steps[at] ?? 0;
      at += 1 + (STEP_LENGTHS[step] ?? 0);
      if (step === 0) parts.push({ points: [], boxy: true });
      const part = parts.at(-1);
      const point =
        step === 4 ? part?.points[0] : pointAt(state.matrix, [steps[at - 2] ?? 0, steps[at - 1] ?? 0]);
      if (!part || !point) continue;
      const last = part.points.at(-1);
      part.points.push(point);
      if (!last) continue;
      const isStraight = step !== 2 && step !== 3;
      part.boxy &&=
        isStraight &&
        part.points.length <= 7 &&
        Math.min(Math.abs(last[0] - point[0]), Math.abs(last[1] - point[1])) < 0.5;
      if (isStraight && /stroke/i.test(how)) this.add({ ...boxAround([last, point]), kind: 'line', order });
    }
    // A path of several parts may be a frame with a hole in it.
    const isBox = parts.length === 1 && parts[0]?.boxy;
    const colour = isBox && state.alpha === 1 && !state.seeThrough ? state.fill : undefined;
    if (/fill/i.test(how) && state.alpha > 0)
      for (const { points } of parts) this.add({ ...boxAround(points), kind: 'area', colour, order });
    if (this.clips && parts.length > 0) {
      state.clip = intersection(state.clip, boxAround(parts.flatMap(({ points }) => points)));
      state.seeThrough ||= !isBox;
    }
    this.clips = false;
  }
}
