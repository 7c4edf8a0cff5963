<script lang="ts">
  import { renameRecording } from '../../../shared/api/recordings.ts';
  import { recordingLimits } from '../../../shared/base/limits.ts';
  import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
  import { api } from '../../core/api.ts';
  import TextDialog from './TextDialog.svelte';

  const { info, onclose }: { info: RecordingInfo; onclose: () => void } = $props();
</script>

<TextDialog
  title="Rename"
  label="Name"
  initial={info.name}
  maxlength={recordingLimits.nameCharacters}
  save={(name) => api.call(renameRecording, { id: info.id, name })}
  {onclose}
/>
