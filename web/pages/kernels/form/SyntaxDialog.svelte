<script lang="ts">
  import Dialog from '../../../ui/Dialog.svelte';
  import Prose from '../../../ui/Prose.svelte';

  const { onclose }: { onclose: () => void } = $props();

  const FORMS = [
    [
      'Sizes and counts',
      'Expressions over the scalar arguments, the defines, `global0` to `global2` and `local0` to `local2`: `n*n`, `roundup(n,TS),roundup(n,TS)`.',
    ],
    ['Scalar', '`1024`, `0.5` or an expression.'],
    ['Vector or struct', 'JSON: `[1, 2, 3, 4]`, `{"width": 64, "scale": 0.5}`.'],
    ['Buffer', '`COUNT` or `COUNT:FILL`, in elements. Or `@a.npy` or `@a.bin`, for a file dropped on this page.'],
    [
      'Fill',
      'A number (0 if none is given), `iota`, `iota(step)`, `random` or `random(lo,hi)`. Integers need the range.',
    ],
    ['Image', '`SIZES[:FORMAT][:FILL]`: `640x480:random`, `w,h:r_float` or `64x64:rgba_unorm8:@a.npy`.'],
    [
      'Sampler',
      '`nearest` or `linear`; `clamp_to_edge`, `clamp`, `repeat`, `mirrored_repeat` or `none`; and `normalized`. Join them with commas.',
    ],
    ['Shared buffer', '`buffer(NAME)`, for one that a setup launch filled.'],
    ['__local pointer', '`COUNT`, in elements.'],
    [
      'Timing buffer',
      '`info` for structs with `start` and `end`; `t:start,end` or `t:cycles` for a plain array; `a:start,b:end` for two.',
    ],
    ['Regions', 'Select lines and choose Mark region, or write `ZESCOPE_BEGIN(name);` and `ZESCOPE_END(name);`.'],
  ];
</script>

<Dialog open title="Argument syntax" width={640} {onclose}>
  <dl class="facts">
    {#each FORMS as [name, form] (name)}
      <dt>{name}</dt>
      <dd><Prose text={form} /></dd>
    {/each}
  </dl>
</Dialog>
