import { LRUCache } from 'lru-cache';
import { ZescopeError } from '../../shared/base/errors.ts';
import { recordingLimits } from '../../shared/base/limits.ts';
import type { User } from '../../shared/protocol/endpoint.ts';
import type { NewNote, Note } from '../../shared/recordings/recording.ts';
import type { Service } from '../app/app.ts';
import { checkOwner } from '../app/users.ts';
import { library, type Library } from './library.ts';

function required(note: Note | undefined, user: User): Note {
  if (!note) throw new ZescopeError('not-found', 'There is no such note.');
  checkOwner(note.author, user);
  return note;
}

/** The notes of the library's recordings. */
class Notes {
  readonly #library: Library;
  /** The latest deletions, so that undoing one need not take the caller's word for who wrote the note. */
  readonly #deleted = new LRUCache<string, Note>({ max: recordingLimits.notes });

  constructor(recordings: Library) {
    this.#library = recordings;
  }

  add(id: string, note: NewNote): Promise<Note> {
    return this.#library.change(id, (recording) => {
      const notes = recording.notes();
      if (notes.length >= recordingLimits.notes) {
        throw new ZescopeError('limit', `A recording holds at most ${recordingLimits.notes} notes.`);
      }
      return notes.find((other) => other.id === note.id) ?? recording.addNote(note);
    });
  }

  delete(id: string, noteId: number, user: User): Promise<Note> {
    return this.#library.change(id, (recording) => {
      const note = required(
        recording.notes().find((candidate) => candidate.id === noteId),
        user,
      );
      recording.deleteNote(noteId);
      this.#deleted.set(`${noteId} ${id}`, note);
      return note;
    });
  }

  restore(id: string, noteId: number, user: User): Promise<Note> {
    return this.add(id, required(this.#deleted.get(`${noteId} ${id}`), user));
  }
}

export const notes: Service<Notes> = (app) => new Notes(app.get(library));
