import { Command, Option, type CommanderError, type ParseOptionsResult } from 'commander';
import { ZescopeError } from '../../shared/base/errors.ts';
import { nearMatches } from '../../shared/counters/near-matches.ts';
import { listed } from '../../shared/base/words.ts';
import { PRIVATE_FILES } from '../app/data-folder.ts';
import { COMMON_HEADING, commonOptions, type CommonOptions } from './options/common.ts';
import { runInSession, type Action } from './session.ts';
import { warn } from './terminal/stderr.ts';

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const helpOfGroup = (): Option => new Option('-h, --help', 'show this help, or after a command, its own');

/** Commander's command, with examples, our errors and our session. */
export class CliCommand extends Command {
  readonly exampleLines: string[] = [];
  usesDataFolder = false;

  /** `summary` is a phrase for the list of commands. `details` follow it in the command's own help. */
  constructor(name: string, summary: string, details = '') {
    super(name);
    this.summary(summary).description(`${capitalized(summary)}. ${details}`.trim());
    this.addHelpOption(new Option('-h, --help', 'show this help').helpGroup(COMMON_HEADING));
    this.configureHelp({ subcommandTerm: (command) => command.name() });
    this.configureOutput({ outputError: () => {} }).exitOverride((exit) => this.#explain(exit));
    this.addHelpText('after', () => ['\nExamples:', ...this.shownExamples()].join('\n  '));
  }

  /** As it is typed: `zescope users add`. */
  get fullName(): string {
    return this.parent instanceof CliCommand ? `${this.parent.fullName} ${this.name()}` : this.name();
  }

  get subcommands(): CliCommand[] {
    return this.commands as CliCommand[];
  }

  /** This command and all those below it, in the order of the help. */
  get family(): CliCommand[] {
    return [this, ...this.subcommands.flatMap(({ family }) => family)];
  }

  /** Its own, or else the first of each subcommand. */
  shownExamples(): string[] {
    return this.exampleLines.length > 0 ? this.exampleLines : this.subcommands.map((each) => each.shownExamples()[0]);
  }

  examples(...lines: string[]): this {
    this.exampleLines.push(...lines);
    return this;
  }

  addOptions(...options: Option[]): this {
    for (const option of options) this.addOption(option);
    return this;
  }

  /** For subcommands that work on what a server owns. They go through the data folder's server, if one is running. */
  onDataFolder(): this {
    this.usesDataFolder = true;
    return this;
  }

  /** The first is the one that runs when none is named. */
  addSubcommands(usual: CliCommand, ...others: CliCommand[]): this {
    this.addHelpOption(helpOfGroup()).helpCommand(false).addCommand(usual, { isDefault: true });
    for (const command of others) this.addCommand(command);
    return this;
  }

  /** Commander would give a late or misspelt subcommand to the usual one, and take a program's options for ours. */
  override parseOptions(words: string[]): ParseOptionsResult {
    const at = this.#firstOperand(words);
    if (this.parent && at !== undefined && this.commands.length > 0) {
      this.#checkSubcommand(words[at]);
      return super.parseOptions([words[at], ...words.toSpliced(at, 1)]);
    }
    if (
      at !== undefined &&
      this.registeredArguments.at(0)?.name() === 'program' &&
      !words.slice(0, at).includes('--')
    ) {
      const unclear = words.slice(at).find((word) => word.startsWith('-'));
      const fix = 'Give zescope’s options first, and put -- before the program.';
      if (unclear) throw new ZescopeError('input', `'${unclear}' may be for zescope or for ${words[at]}.`, { fix });
    }
    return super.parseOptions(words);
  }

  /** Adds the common options and the action, which gets the session and then the arguments. */
  runs<Options = object, Arguments extends unknown[] = []>(action: Action<Options, Arguments>): this {
    return this.addOptions(...commonOptions()).action(() => {
      const { usesDataFolder } = this.parent as CliCommand;
      if (usesDataFolder) process.umask(PRIVATE_FILES);
      return runInSession(this.opts<Options & CommonOptions & object>(), usesDataFolder, (session) => {
        if (session.options.server && this.getOptionValueSource('simulate') === 'cli') {
          warn('--simulate has no effect through a server. The server’s own devices are used.');
        }
        return action(session, ...(this.processedArgs as Arguments));
      });
    });
  }

  #firstOperand(words: string[]): number | undefined {
    const valued = this.family.flatMap(({ options }) => options).filter(({ required }) => required);
    for (let at = 0; at < words.length; at++) {
      if (!words[at].startsWith('-')) return at;
      if (valued.some(({ short, long }) => words[at] === short || words[at] === long)) at++;
    }
    return undefined;
  }

  #checkSubcommand(word: string): void {
    const names = this.commands.map((command) => command.name());
    if (names.includes(word)) return;
    const near = nearMatches(word, names);
    throw new ZescopeError('input', `Unknown command '${this.fullName} ${word}'.`, {
      fix: `Did you mean ${listed(near.length > 0 ? near : names, 'or', Infinity)}?`,
    });
  }

  #explain(exit: CommanderError): never {
    if (!exit.message.startsWith('error: ')) throw exit;
    const message = capitalized(exit.message.replace(/^error: /, '').replace(/\n\((.*)\)$/, '. $1'));
    throw new ZescopeError('input', /[.?]$/.test(message) ? message : `${message}.`, {
      fix: [this.#hintAt(exit), `See \`${this.fullName} --help\`.`].filter(Boolean).join(' '),
    });
  }

  #hintAt({ code, message }: CommanderError): string | undefined {
    if (code === 'commander.optionMissingArgument') {
      const { description } = this.options.find(({ flags }) => message.includes(`'${flags}'`))!;
      return `${capitalized(description)}.`;
    }
    return code === 'commander.unknownOption' && !this.parent ? 'Options go after the command.' : undefined;
  }
}
