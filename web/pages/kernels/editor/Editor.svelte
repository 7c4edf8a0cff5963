<!-- @component An OpenCL C editor. It reads its options once, but for the text, whose changes are edits: key it to show another file. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { errorBody, type ErrorBody } from '../../../../shared/base/errors.ts';
  import type { RegionLines } from '../../../../shared/kernels/launch.ts';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import type { Annotations, Lines } from './annotations.ts';
  import type { EditorOptions, SourceEditor } from './source-editor.ts';

  interface Props extends EditorOptions, Partial<Annotations> {
    /** The regions that the user marked, which follow edits. */
    marked?: RegionLines[];
    /** Each new value is selected and scrolled to. */
    revealed?: Lines;
  }
  const { marks = [], heat = [], regions = [], marked = [], revealed, ...options }: Props = $props();
  let editor = $state.raw<SourceEditor>();
  let error = $state.raw<ErrorBody>();

  function mount(parent: HTMLElement): () => void {
    import('./source-editor.ts').then(
      ({ SourceEditor }) => parent.isConnected && (editor = new SourceEditor(parent, { ...options }, marked)),
      (failure) => (error = errorBody(failure)),
    );
    return () => editor?.destroy();
  }

  $effect(() => {
    const [target, { text }] = [editor, options];
    untrack(() => target?.setText(text));
  });
  $effect(() => editor?.setRegions(marked));
  $effect(() => editor?.setMarks(marks));
  $effect(() => editor?.decorate(heat, regions));
  $effect(() => {
    const [target, lines] = [editor, revealed];
    if (lines) untrack(() => target?.reveal(lines));
  });
</script>

<ErrorNotice {error} onretry={() => location.reload()} />
<div {@attach mount}></div>

<style>
  div {
    flex: 1;
    min-height: 90px;
    overflow: hidden;
    contain: size;
  }
</style>
