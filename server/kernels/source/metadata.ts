// Reads kernels' parameters from the debug metadata in clang's textual IR. Unlike clGetKernelArgInfo, it has layouts.
import type { Layout, Parameter, ScalarName, Signature } from '../../../shared/kernels/signature.ts';

export type KernelInterface = Pick<Signature, 'name' | 'parameters' | 'requiredLocal' | 'requiredWidth'>;

const SPACES = ['', '__global', '__constant', '__local'];
const BYTE: Layout = { kind: 'scalar', scalar: 'uchar', size: 1 };
const INTEGERS: Record<number, ScalarName> = { 1: 'char', 2: 'short', 4: 'int', 8: 'long' };
const FLOATS: Record<number, ScalarName> = { 2: 'half', 4: 'float', 8: 'double' };

const field = (node: string, name: string): string | undefined =>
  new RegExp(`[( ]${name}: ("[^"]*"|[^,)]+)`).exec(node)?.[1].replace(/^"|"$/g, '');
const bytesIn = (node: string, name: string): number => Number(field(node, name) ?? 0) / 8;

function scalarLayout(node: string): Layout {
  const size = bytesIn(node, 'size');
  const encoding = field(node, 'encoding') ?? '';
  const integer = /unsigned|boolean/.test(encoding) ? `u${INTEGERS[size]}` : INTEGERS[size];
  return { kind: 'scalar', scalar: encoding.includes('float') ? FLOATS[size] : (integer as ScalarName), size };
}

class Metadata {
  readonly #nodes: Map<string, string>;

  constructor(ir: string) {
    // Most nodes are the places of instructions, which no signature needs.
    const nodes = ir.matchAll(/^(!\d+) = (?!!DILocation)(.*)$/gm);
    this.#nodes = new Map(Array.from(nodes, ([, id, node]) => [id, node]));
  }

  /** A node by its id. One that is written in place is its own text. */
  node(id = ''): string {
    return this.#nodes.get(id) ?? id;
  }

  /** The items of a tuple: ids, or strings and numbers without their markup. */
  list(id?: string): string[] {
    const items =
      this.node(id)
        .slice(2, -1)
        .match(/!"[^"]*"|[^,\s][^,]*/g) ?? [];
    return items.map((item) => item.replace(/^i32 |^!"|"$/g, ''));
  }

  /** Skips typedefs and qualifiers. */
  resolved(id?: string): string {
    const node = this.node(id);
    return /DW_TAG_(typedef|(const|volatile|restrict|atomic)_type)/.test(node)
      ? this.resolved(field(node, 'baseType'))
      : node;
  }

  layout(id?: string): Layout {
    const node = this.resolved(id);
    const size = bytesIn(node, 'size');
    if (node.includes('DIBasicType')) return scalarLayout(node);
    if (node.includes('DW_TAG_pointer_type')) return { kind: 'scalar', scalar: 'ulong', size: 8 };
    if (node.includes('DW_TAG_enumeration_type')) return { kind: 'scalar', scalar: INTEGERS[size], size };
    if (node.includes('DW_TAG_array_type')) return this.#array(node, size);
    // What is left with no size is void, or a struct that is only declared.
    if (size === 0) return BYTE;
    const members = this.list(field(node, 'elements'))
      .map((member) => this.node(member))
      .filter((member) => member.includes('DW_TAG_member'))
      .flatMap((member) => {
        const [name, offset] = [field(member, 'name'), bytesIn(member, 'offset')];
        const type = this.layout(field(member, 'baseType'));
        if (name !== undefined || type.kind !== 'struct') return { name: name ?? '', offset, type };
        return type.members.map((inner) => ({ ...inner, offset: offset + inner.offset }));
      });
    return { kind: 'struct', members, size };
  }

  #array(node: string, size: number): Layout {
    const element = this.layout(field(node, 'baseType'));
    const lengths = this.list(field(node, 'elements')).map((range) =>
      Math.max(0, Number(field(this.node(range), 'count'))),
    );
    if (node.includes('DIFlagVector') && element.kind === 'scalar') {
      return { kind: 'vector', scalar: element.scalar, length: lengths[0], size };
    }
    return lengths.reduceRight<Layout>(
      (inner, length) => ({ kind: 'array', element: inner, length, size: inner.size * length }),
      element,
    );
  }
}

const PIXELS = { f: 'float', h: 'float', i: 'int', ui: 'uint' } as const;

/** Unoptimised code keeps a parameter in a variable, and loads it for each call. */
function pixelsOf(body: string, parameter: string): (typeof PIXELS)[keyof typeof PIXELS] | undefined {
  const loads = [...body.matchAll(/(%\w+) = load .* %(\S+)\.addr,/g)].filter(([, , name]) => name === parameter);
  const calls = [
    ...body.matchAll(/@_Z\d+(?:read|write)_image(f|h|i|ui)\d+ocl_image\w+\([^%]*(?:%opencl[^%]*)?(%\w+),/g),
  ];
  const call = calls.find(([, , image]) => loads.some(([, loaded]) => loaded === image));
  return call && PIXELS[call[1] as keyof typeof PIXELS];
}

function readKernel(metadata: Metadata, name: string, definition: string, body: string): KernelInterface {
  const attached = (key: string): string | undefined => new RegExp(`!${key} (!\\d+)`).exec(definition)?.[1];
  const [spaces, typeNames, baseNames, qualifiers, access] = [
    'addr_space',
    'type',
    'base_type',
    'type_qual',
    'access_qual',
  ].map((key) => metadata.list(attached(`kernel_arg_${key}`)));
  const subroutine = metadata.node(field(metadata.node(attached('dbg')), 'type'));
  const types = metadata.list(field(subroutine, 'types')).slice(1);

  const parameters = metadata.list(attached('kernel_arg_name')).map((parameter, at): Parameter => {
    const space = SPACES[Number(spaces[at])];
    const isConst = qualifiers[at].includes('const');
    const common = { name: parameter, readOnly: isConst || space === '' };
    const opaque = { name: parameter, declared: baseNames[at], type: BYTE, readOnly: !access[at].includes('write') };
    const dimensions = Number(/^image([123])d_t$/.exec(baseNames[at])?.[1]);
    if (dimensions) return { ...opaque, kind: 'image', image: { dimensions, pixels: pixelsOf(body, parameter) } };
    if (baseNames[at] === 'sampler_t') return { ...opaque, kind: 'sampler' };
    if (/^(image\w+|queue)_t$/.test(baseNames[at]) || qualifiers[at].includes('pipe')) {
      const declared = qualifiers[at].includes('pipe') ? `pipe ${typeNames[at]}` : baseNames[at];
      return { ...common, declared, kind: 'unsupported', type: BYTE };
    }
    if (space === '') return { ...common, declared: typeNames[at], kind: 'value', type: metadata.layout(types[at]) };
    return {
      ...common,
      declared: `${space} ${isConst && space !== '__constant' ? 'const ' : ''}${typeNames[at]}`,
      kind: space === '__local' ? 'local' : 'buffer',
      type: metadata.layout(field(metadata.resolved(types[at]), 'baseType')),
    };
  });
  const required = (key: string): number[] | undefined =>
    attached(key) ? metadata.list(attached(key)).map(Number) : undefined;
  return {
    name,
    parameters,
    requiredLocal: required('reqd_work_group_size'),
    requiredWidth: required('intel_reqd_sub_group_size')?.[0],
  };
}

/** One at a time, as a source may have thousands. */
export function* readKernels(ir: string): Generator<KernelInterface> {
  const metadata = new Metadata(ir);
  for (const { 0: definition, 1: name, index } of ir.matchAll(/^define .*spir_kernel [^@]*@"?([^("]+).*$/gm))
    yield readKernel(metadata, name, definition, ir.slice(index, ir.indexOf('\n}', index)));
}
