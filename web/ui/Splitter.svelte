<!-- @component The movable edge of a pane at the left or the bottom of its parent. -->
<script lang="ts">
  import { clamp } from '../../shared/base/numbers.ts';

  interface Props {
    label: string;
    pane: 'left' | 'bottom';
    /** The pane's share of the parent. */
    percent: number;
  }
  let { label, pane, percent = $bindable() }: Props = $props();

  const [MIN, MAX, STEP] = [20, 70, 2];
  const STEPS: Record<Props['pane'], Record<string, number | undefined>> = {
    left: { ArrowLeft: -STEP, ArrowRight: STEP },
    bottom: { ArrowDown: -STEP, ArrowUp: STEP },
  };

  function onpointermove({ currentTarget, pointerId, x, y }: PointerEvent & { currentTarget: HTMLElement }): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { left, width, bottom, height } = currentTarget.parentElement!.getBoundingClientRect();
    percent = clamp(100 * (pane === 'left' ? (x - left) / width : (bottom - y) / height), MIN, MAX);
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = STEPS[pane][event.key];
    if (!step) return;
    event.preventDefault();
    percent = clamp(percent + step, MIN, MAX);
  }
</script>

<div
  class={pane}
  role="slider"
  tabindex="0"
  aria-label={label}
  aria-orientation={pane === 'left' ? 'horizontal' : 'vertical'}
  aria-valuemin={MIN}
  aria-valuemax={MAX}
  aria-valuenow={Math.round(percent)}
  onpointerdown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
  {onpointermove}
  {onkeydown}
></div>

<style>
  div {
    z-index: 2;
    flex: 0 0 7px;
    background: var(--border-strong) content-box;
    touch-action: none;
    user-select: none;
  }
  div:hover {
    background-color: var(--accent);
  }
  .left {
    margin-inline: -3px;
    padding-inline: 3px;
    cursor: col-resize;
  }
  .bottom {
    margin-block: -3px;
    padding-block: 3px;
    cursor: row-resize;
  }
</style>
