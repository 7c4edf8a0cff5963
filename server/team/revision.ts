import { teamRevisionTopic } from '../../shared/api/team.ts';
import type { App } from '../app/app.ts';
import { topics } from '../app/topics.ts';

/** Who may see what differs by role, so pages are told only that they should ask again. */
export function announceTeamChange(app: App): void {
  app.get(topics).publish(teamRevisionTopic, app.get(topics).read(teamRevisionTopic) + 1);
}
