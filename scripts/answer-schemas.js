// JSON schemas of the API's answers, read from the types that the endpoints declare, so that the two cannot differ.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { root } from './setup/shell.js';

/** @typedef {Record<string, unknown>} Schema */

/** As `toPlainJson` writes them: NaN is null, and an integer that a double would round is a string of digits. */
const NUMBER = { type: ['number', 'null'] };
const BIGINT = { type: ['integer', 'string'] };
const TYPED_ARRAY = /^(Big)?(Int|Uint|Float)\d+Array$/;

class SchemaWriter {
  /** @type {Record<string, Schema>} */
  named = {};
  /** @type {Map<ts.Type, string>} */
  #names = new Map();
  #checker;

  /** @param {ts.TypeChecker} checker */
  constructor(checker) {
    this.#checker = checker;
  }

  /** @param {ts.Type} type @returns {Schema} */
  schemaOf(type) {
    const name = this.#declaredName(type);
    if (!name) return this.#describe(type);
    if (!this.#names.has(type)) {
      const taken = new Set(this.#names.values());
      let unique = name;
      for (let count = 2; taken.has(unique); count++) unique = `${name}${count}`;
      this.#names.set(type, unique);
      this.named[unique] = this.#describe(type);
    }
    return { $ref: `#/components/schemas/${this.#names.get(type)}` };
  }

  /** The name of one of the project's own types, such as `JobOfRunResult` for `Job<RunResult>`. @param {ts.Type} type */
  #declaredName(type) {
    const symbol = type.aliasSymbol ?? (type.symbol?.flags & ts.SymbolFlags.Interface ? type.symbol : undefined);
    const file = symbol?.declarations?.[0].getSourceFile();
    if (!symbol || !file || file.isDeclarationFile) return undefined;
    const [, argument] = /^\w+<(\w+)>$/.exec(this.#checker.typeToString(type)) ?? [];
    return argument && argument !== 'unknown' ? `${symbol.name}Of${argument}` : symbol.name;
  }

  /** @param {ts.Type} type @returns {Schema} */
  #describe(type) {
    const { flags } = type;
    const checker = this.#checker;
    if (flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.NonPrimitive)) return {};
    if (flags & (ts.TypeFlags.Null | ts.TypeFlags.VoidLike)) return { type: 'null' };
    if (flags & ts.TypeFlags.Never) return { not: {} };
    if (flags & ts.TypeFlags.Boolean) return { type: 'boolean' };
    if (flags & ts.TypeFlags.BooleanLiteral) return { const: checker.typeToString(type) === 'true' };
    if (flags & ts.TypeFlags.BigIntLike) return BIGINT;
    if (type.isLiteral()) return { const: type.value };
    if (flags & ts.TypeFlags.StringLike) return { type: 'string' };
    if (flags & ts.TypeFlags.NumberLike) return NUMBER;
    if (type.isUnion()) return this.#anyOf(type.types);

    const [typedArray, isBig] = TYPED_ARRAY.exec(type.symbol?.name ?? '') ?? [];
    if (typedArray) return { type: 'array', items: isBig ? BIGINT : NUMBER };
    const element = type.getNumberIndexType();
    if (element && checker.isArrayLikeType(type)) return { type: 'array', items: this.schemaOf(element) };
    return this.#object(type);
  }

  /** @param {ts.Type[]} types @returns {Schema} */
  #anyOf(types) {
    const options = types.filter(({ flags }) => !(flags & ts.TypeFlags.Undefined)).map((type) => this.schemaOf(type));
    if (options.length <= 1) return options[0] ?? { not: {} };
    if (!options.every((option) => 'const' in option)) return { anyOf: options };
    const values = options.map((option) => option.const);
    return values.every((value) => typeof value === 'boolean') ? { type: 'boolean' } : { enum: values };
  }

  /** @param {ts.Type} type @returns {Schema} */
  #object(type) {
    const checker = this.#checker;
    const fields = type.getProperties().map((symbol) => {
      const declared = checker.getTypeOfSymbol(symbol);
      const options = declared.isUnion() ? declared.types : [declared];
      const mayBeAbsent = options.some(({ flags }) => flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Unknown));
      const description = ts.displayPartsToString(symbol.getDocumentationComment(checker)) || undefined;
      const schema = { ...this.schemaOf(declared), description };
      return { name: symbol.name, schema, isRequired: !mayBeAbsent && !(symbol.flags & ts.SymbolFlags.Optional) };
    });
    const others = type.getStringIndexType() ?? type.getNumberIndexType();
    return {
      type: 'object',
      properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
      required: fields.filter(({ isRequired }) => isRequired).map(({ name }) => name),
      additionalProperties: others && this.schemaOf(others),
    };
  }
}

/** @returns {import('../server/api/http/openapi.ts').AnswerSchemas} */
export function answerSchemas() {
  const folder = path.join(root, 'shared/api');
  const files = readdirSync(folder).flatMap((name) => (/^[^.]+\.ts$/.test(name) ? [path.join(folder, name)] : []));
  const { config } = ts.readConfigFile(path.join(root, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson({ ...config.compilerOptions, types: [] }, root);
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();
  const writer = new SchemaWriter(checker);
  /** @type {Record<string, Schema>} */
  const answers = {};

  /** Finds each `endpoint<Output>()({ method, path })`. @param {ts.Node} node */
  function visit(node) {
    if (!ts.isCallExpression(node) || !ts.isCallExpression(node.expression)) return void ts.forEachChild(node, visit);
    const [output] = node.expression.typeArguments ?? [];
    const [spec] = node.arguments;
    if (node.expression.expression.getText() !== 'endpoint' || !ts.isObjectLiteralExpression(spec)) return;
    const route = ['method', 'path'].map((name) => {
      const field = spec.properties.filter(ts.isPropertyAssignment).find((each) => each.name.getText() === name);
      if (field && ts.isStringLiteral(field.initializer)) return field.initializer.text;
      throw new Error(`An endpoint in ${node.getSourceFile().fileName} must spell its ${name} out.`);
    });
    answers[route.join(' ')] = writer.schemaOf(checker.getTypeFromTypeNode(output));
  }
  for (const source of program.getSourceFiles()) if (files.includes(source.fileName)) visit(source);
  return { answers, schemas: writer.named };
}
