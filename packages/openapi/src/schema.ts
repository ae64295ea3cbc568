import { isRecord } from '@reins/core';
import { ownKeywords } from './keywords.ts';
import { listOf, type Node, nodeOf, partsOf, targetOf } from './nodes.ts';

const HOLDS_ONE = ['items', 'additionalProperties', 'propertyNames', 'contains', 'not', 'if', 'then', 'else'];

interface Use {
  ref: string;
  /** The schema that stands where the reference stood. It is filled in once all uses are known. */
  slot: Node;
}

/** Where a schema stands, among those that describe one and the same value. */
interface Place {
  /** The references that led here. */
  trail: readonly string[];
  /** The properties that some schema of this value leaves out of a request. */
  omitted: ReadonlySet<string>;
}

/** Turns the schemas of one operation into a JSON Schema that stands alone. */
export class SchemaWriter {
  readonly #document: Node;
  readonly #uses: Use[] = [];
  /** The references whose targets are being written in place at this moment. */
  readonly #expanding = new Set<string>();

  constructor(document: Node) {
    this.#document = document;
  }

  /** The result is not whole until `finish` has run. `omitted` names properties to leave out. */
  write(schema: unknown, omitted: readonly string[] = []): Node {
    return this.#convert(schema, { trail: [], omitted: new Set(omitted) });
  }

  /** Writes a schema that is used once in its place. One that is shared or recursive goes into `$defs`. */
  finish(root: Node): Node {
    const targets = new Map<string, Node>();
    // The list grows as targets are converted.
    for (const { ref } of this.#uses) {
      if (targets.has(ref)) continue;
      targets.set(ref, this.#convert(targetOf(this.#document, ref), { trail: [ref], omitted: new Set() }));
    }
    const definitions = new Map<string, Node>();
    for (const [ref, uses] of Map.groupBy(this.#uses, (use) => use.ref)) {
      const target = targets.get(ref) as Node;
      let filling = target;
      if (uses.length > 1) {
        let name = (ref.split('/').at(-1) as string).replace(/[^\w.-]/g, '_');
        while (!name || definitions.has(name)) name += '_';
        definitions.set(name, target);
        filling = { $ref: `#/$defs/${name}` };
      }
      for (const { slot } of uses) Object.assign(slot, { ...filling, ...slot });
    }
    return definitions.size ? { ...root, $defs: Object.fromEntries(definitions) } : root;
  }

  #convert(schema: unknown, place: Place): Node {
    if (!isRecord(schema)) return schema === false ? { not: {} } : {};
    const omitted = new Set([...place.omitted, ...this.#readOnlyNames(schema)]);
    const result = ownKeywords(schema);

    if (isRecord(schema.properties)) {
      const kept = Object.entries(schema.properties).filter(([name]) => !omitted.has(name));
      result.properties = Object.fromEntries(kept.map(([name, child]) => [name, this.write(child)]));
    }
    const required = [...new Set(listOf(schema.required).map(String))].filter((name) => !omitted.has(name));
    if (required.length) result.required = required;
    this.#addChildren(schema, result);

    const branches = (keyword: string) =>
      listOf(schema[keyword]).map((branch) => this.#convert(branch, { ...place, omitted }));
    const all = branches('allOf');
    // The branches of a real `oneOf` often overlap, and a validator would then refuse what the service accepts.
    const [union, second] = [branches('anyOf'), branches('oneOf')].filter((list) => list.length);
    if (union) result.anyOf = union;
    if (second) all.push({ anyOf: second });
    if (all.length) result.allOf = all;
    if (typeof schema.$ref !== 'string') return result;

    const isBare = Object.keys(result).every((keyword) => ['description', 'default', 'deprecated'].includes(keyword));
    if (isBare) return this.#refer(schema.$ref, result, place);
    return { ...result, allOf: [...all, this.#refer(schema.$ref, {}, { ...place, omitted })] };
  }

  #addChildren(schema: Node, result: Node): void {
    for (const keyword of HOLDS_ONE) if (isRecord(schema[keyword])) result[keyword] = this.write(schema[keyword]);
    for (const keyword of ['additionalProperties', 'items']) if (schema[keyword] === false) result[keyword] = false;
    if (schema.additionalProperties === true) result.additionalProperties = true;
    if (Array.isArray(schema.prefixItems)) result.prefixItems = schema.prefixItems.map((item) => this.write(item));
    if (isRecord(schema.patternProperties)) {
      const entries = Object.entries(schema.patternProperties);
      result.patternProperties = Object.fromEntries(entries.map(([pattern, child]) => [pattern, this.write(child)]));
    }
  }

  #refer(ref: string, slot: Node, { trail, omitted }: Place): Node {
    // A Pet that is one of Cat and Dog, each of which is all of Pet, would keep a validator going round for ever.
    if (trail.includes(ref)) return slot;
    const target = targetOf(this.#document, ref);
    const parts = partsOf(this.#document, [target]);
    const isCircular = trail.length > 0 && parts.some((part) => part.$ref === ref);
    const own = omitted.size ? this.#readOnlyNames(nodeOf(target)) : [];
    const losesProperty = [...omitted].some(
      (name) =>
        !own.includes(name) &&
        parts.some((part) => listOf(part.required).includes(name) || Object.hasOwn(nodeOf(part.properties), name)),
    );
    if (this.#expanding.has(ref) || !(isCircular || losesProperty || nodeOf(target).$ref)) {
      this.#uses.push({ ref, slot });
      return slot;
    }
    // What this target means depends on where it stands, so it cannot be shared.
    this.#expanding.add(ref);
    const expanded = this.#convert({ ...nodeOf(target), ...slot }, { trail: [...trail, ref], omitted });
    this.#expanding.delete(ref);
    return expanded;
  }

  #readOnlyNames(schema: Node): string[] {
    const isReadOnly = (property: unknown) =>
      partsOf(this.#document, [property], ['allOf']).some((part) => part.readOnly === true);
    return partsOf(this.#document, [schema], ['allOf'])
      .flatMap((part) => Object.entries(nodeOf(part.properties)))
      .flatMap(([name, property]) => (isReadOnly(property) ? [name] : []));
  }
}
