import {
  type KeyboardEvent,
  type PointerEvent as ReactPointerEvent,
  type RefObject,
  useEffect,
  useRef,
  useState,
} from 'react';
import { type Column, type Ghost, type Span, stepOf } from './columns.js';

/** A finger that rests this long drags. One that moves sooner scrolls. */
const HOLD_MS = 350;
const SLACK_PX = 6;

/** Which part of a ghost follows the pointer. */
type Handle = 'whole' | 'end';

interface Placing {
  ghost: Ghost | undefined;
  /** The minute of the day under a pointer. */
  minuteAt(event: { clientY: number }): number;
  drag(event: ReactPointerEvent, from: Ghost, handle: Handle): void;
  press(event: KeyboardEvent, from: Ghost): void;
  cancel(): void;
  /** Whether the click that is being handled only ends a drag. */
  endsDrag(event: { detail: number }): boolean;
}

/** Moves a ghost over the grid by mouse, finger or keys, and hands it to `onDrop`. */
export function usePlacing(
  grid: RefObject<HTMLElement | null>,
  columns: Column[],
  shown: Span,
  onDrop: (ghost: Ghost) => void,
): Placing {
  const [ghost, setGhost] = useState<Ghost>();
  const pointer = useRef<'idle' | 'dragging' | 'dropped'>('idle');

  useEffect(() => {
    // A browser lets a page stop the scrolling only from a listener that was there when the touch began.
    const element = grid.current;
    const keepStill = (event: Event): void => {
      if (pointer.current === 'dragging') event.preventDefault();
    };
    const listening = new AbortController();
    const options = { passive: false, signal: listening.signal };
    element?.addEventListener('touchmove', keepStill, options);
    element?.addEventListener('contextmenu', keepStill, options);
    return () => listening.abort();
  }, [grid]);

  const lanes = (): DOMRect[] =>
    [...(grid.current?.querySelectorAll('.lane') ?? [])].map((lane) => lane.getBoundingClientRect());

  const minuteAt = ({ clientY }: { clientY: number }): number => {
    const [{ top, height } = { top: 0, height: 1 }] = lanes();
    return shown.start + ((clientY - top) / height) * (shown.end - shown.start);
  };

  /** The ghost in another column, with its handle some minutes later. It stays on the grid. */
  const shifted = (from: Ghost, handle: Handle, index: number, minutes: (step: number) => number): Ghost => {
    const column = columns[index];
    if (!column) return from;
    const step = stepOf(column);
    const by = minutes(step);
    if (handle === 'end')
      return { ...from, end: Math.max(from.start + step, Math.min(shown.end, from.end + by)) };
    const start = Math.max(shown.start, Math.min(shown.end - step, from.start + by));
    return { ...from, column: index, start, end: start + from.end - from.start };
  };

  const drop = (from: Ghost, to: Ghost): void => {
    setGhost(undefined);
    const same = from.column === to.column && from.start === to.start && from.end === to.end;
    if (!same || !to.booking) onDrop(to);
  };

  const drag: Placing['drag'] = (down, from, handle) => {
    down.stopPropagation();
    pointer.current = 'idle';
    if (down.button !== 0) return;
    const byFinger = down.pointerType === 'touch';
    const grabbed = minuteAt(down);
    const listening = new AbortController();
    let to = from;
    const lift = (): void => {
      pointer.current = 'dragging';
      setGhost(to);
    };
    const hold = byFinger ? setTimeout(lift, HOLD_MS) : undefined;
    const stop = (): void => {
      clearTimeout(hold);
      listening.abort();
      setGhost(undefined);
      if (pointer.current === 'dragging') pointer.current = 'dropped';
    };
    const move = (event: PointerEvent): void => {
      if (pointer.current !== 'dragging') {
        if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < SLACK_PX) return;
        if (byFinger) {
          stop();
          return;
        }
      }
      const under = lanes().findIndex(({ left, right }) => left <= event.clientX && event.clientX < right);
      const index = handle === 'whole' && under >= 0 ? under : to.column;
      to = shifted(from, handle, index, (step) => Math.round((minuteAt(event) - grabbed) / step) * step);
      lift();
    };
    const release = (): void => {
      if (pointer.current === 'dragging') drop(from, to);
      stop();
    };
    const { signal } = listening;
    addEventListener('pointermove', move, { signal });
    addEventListener('pointerup', release, { signal });
    addEventListener('pointercancel', stop, { signal });
    addEventListener('keydown', ({ key }) => key === 'Escape' && stop(), { signal });
  };

  const press: Placing['press'] = (event, from) => {
    const now = ghost ?? from;
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (down) setGhost(shifted(now, event.shiftKey ? 'end' : 'whole', now.column, (step) => down * step));
    else if (across) setGhost(shifted(now, 'whole', now.column + across, () => 0));
    else if (ghost && event.key === 'Enter') drop(from, ghost);
    else if (ghost && event.key === 'Escape') setGhost(undefined);
    else return;
    event.preventDefault();
  };

  return {
    ghost,
    minuteAt,
    drag,
    press,
    cancel: () => setGhost(undefined),
    // A click that a key made has no count.
    endsDrag: ({ detail }) => detail > 0 && pointer.current === 'dropped',
  };
}
