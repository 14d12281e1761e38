// Makes random valid operations from a schema.

import {
  astFromValue, getNamedType, getNullableType, isAbstractType, isCompositeType, isEnumType, isInputObjectType,
  isListType, isNonNullType, isObjectType, print, assertObjectType,
  type GraphQLArgument, type GraphQLField, type GraphQLInputObjectType, type GraphQLInputType, type GraphQLInterfaceType,
  type GraphQLObjectType,
} from "graphql";

import { Random } from "../random.js";
import type { Operation } from "../server.js";
import { bigIntegers, floats, french, integers, keysOf, kinds, words } from "./game.js";
import type { Reference } from "./reference.js";

type Parent = GraphQLObjectType | GraphQLInterfaceType;
type Field = GraphQLField<unknown, unknown>;

const maxDepth = 7;
const strings = [...words, ...Object.values(french), "o", "E", ...keysOf.schools, ...keysOf.classes, "spell7", "reagent2"];
const scalars: Record<string, readonly unknown[]> = {
  String: strings, Int: integers, Float: floats, Boolean: [true, false], BigInt: [...bigIntegers, ...bigIntegers.map(String)],
};

/** The operation for a seed. Its names hold the seed, so that several can share a file. */
export function randomOperation(reference: Reference, seed: number): Operation {
  return new Generator(reference, seed).operation();
}

class Generator {
  private readonly random: Random;
  private readonly variables: Record<string, unknown> = {};
  private readonly declarations: string[] = [];
  private readonly fragments: string[] = [];
  private names = 0;

  constructor(
    private readonly reference: Reference,
    private readonly seed: number,
  ) {
    this.random = new Random(seed);
  }

  operation(): Operation {
    const root = assertObjectType(this.reference.schema.getQueryType());
    const body = this.selectionSet(root, 0);
    const declared = this.declarations.length > 0 ? `(${this.declarations.join(", ")})` : "";
    return { query: [`query Q${this.seed}${declared} ${body}`, ...this.fragments].join("\n"), variables: this.variables };
  }

  private selectionSet(parent: Parent, depth: number): string {
    return `{ ${this.random.times(1, depth < 4 ? 4 : 2, () => this.selection(parent, depth)).join(" ")} }`;
  }

  private selection(parent: Parent, depth: number): string {
    if (depth < maxDepth && this.random.percent(isAbstractType(parent) ? 50 : 12)) return this.fragment(parent, depth);
    const fields = this.candidates(parent).filter((field) => depth < maxDepth || !isCompositeType(getNamedType(field.type)));
    if (fields.length === 0 || this.random.percent(5)) return "__typename";
    const field = this.random.pick(fields);
    const type = getNamedType(field.type);
    // Fields that keep their name merge. That is valid where the name means one thing.
    const merges = field.args.length === 0 && !this.isAmbiguous(field.name) && this.random.percent(80);
    const alias = merges ? "" : `${this.name("a")}: `;
    const inner = isCompositeType(type) ? ` ${this.selectionSet(type as Parent, depth + 1)}` : "";
    return `${alias}${field.name}${this.arguments(field)}${this.directives()}${inner}`;
  }

  private candidates(parent: Parent): Field[] {
    const fields: Field[] = Object.values(parent.getFields());
    if (parent.name !== "Query") {
      const isDeep = (field: Field) => ["nodes", "edges", "node", "_referencedBy"].includes(field.name);
      return [...fields, ...fields.filter(isDeep), ...fields.filter(isDeep)];
    }
    const [spells] = kinds;
    const favourites = [spells?.many, spells?.many, spells?.many, spells?.one, "reagents", "classes", "node"];
    const others = [...kinds.flatMap(({ one, many }) => [one, many]), "_revision"];
    const name = this.random.pick(this.random.percent(65) ? favourites : others);
    return fields.filter((field) => field.name === name);
  }

  /** Whether objects that one interface can stand for give this name different types. */
  private isAmbiguous(name: string): boolean {
    const types = Object.values(this.reference.schema.getTypeMap()).filter(isObjectType);
    return new Set(types.flatMap((type) => (type.getInterfaces().length > 0 ? (type.getFields()[name]?.type.toString() ?? []) : []))).size > 1;
  }

  private fragment(parent: Parent, depth: number): string {
    const possible = isAbstractType(parent) ? this.reference.schema.getPossibleTypes(parent) : [];
    const modelled = possible.filter((type) => kinds.some((kind) => kind.type === type.name));
    const on = this.random.pick<Parent>([parent, ...parent.getInterfaces(), ...modelled]);
    const body = this.selectionSet(on, depth + 1);
    if (this.random.percent(50)) return `... ${on === parent ? "" : `on ${on.name}`}${this.directives()} ${body}`;
    const name = this.name(`F${this.seed}x`);
    this.fragments.push(`fragment ${name} on ${on.name} ${body}`);
    return this.random.times(1, 2, () => `...${name}${this.directives()}`).join(" ");
  }

  private directives(): string {
    const condition = new Map([["skip", 25], ["include", 75]]);
    const type = this.reference.schema.getDirective("skip")?.args[0]?.type as GraphQLInputType;
    return [...condition]
      .filter(() => this.random.percent(6))
      .map(([name, chance]) => ` @${name}(if: ${this.write(this.random.percent(chance), type)})`)
      .join("");
  }

  private arguments(field: Field): string {
    const chances: Record<string, number> = { where: 60, orderBy: 50, search: 12, first: 100, after: 20, offset: 20, locale: 60 };
    const written = field.args
      .filter((argument) => this.random.percent(chances[argument.name] ?? 100))
      .map((argument) => `${argument.name}: ${this.write(this.argumentValue(field, argument), argument.type)}`);
    return written.length > 0 ? `(${written.join(", ")})` : "";
  }

  private argumentValue(field: Field, argument: GraphQLArgument): unknown {
    const { random, reference } = this;
    const kind = kinds.find(({ one, many }) => field.name === one || field.name === many);
    const ofKind = reference.opaque.filter(({ address }) => kind === undefined || address[0] === kind.name);
    const isBad = random.percent(4);
    switch (argument.name) {
      case "id":
        return isBad ? "unknown" : random.pick(ofKind).id;
      case "key":
        return isBad ? "unknown" : random.pick(ofKind).address[1];
      case "after":
        return random.percent(15) ? "unknown" : random.pick(ofKind).cursor;
      case "first":
      case "offset":
        return random.pick([0, 1, 3, 5, 8]);
      case "locale":
        return isBad ? "no tag" : random.pick(["fr", "fr", "FR_ca", "en", "de", null]);
      case "search":
        return random.times(1, 2, () => random.pick(["o", "e", "ECLAIR", "fog", "2", "under"])).join(" ");
      case "orderBy":
        return random.times(1, 3, () => this.order(getNamedType(argument.type) as GraphQLInputObjectType));
      default:
        return this.input(argument.type, 0);
    }
  }

  private order(type: GraphQLInputObjectType): unknown {
    const field = this.random.pick(Object.values(type.getFields()).filter(({ name }) => !["_hash", "_relevance"].includes(name)));
    return { [field.name]: isInputObjectType(field.type) ? this.order(field.type) : this.random.pick(["ASC", "DESC"]) };
  }

  private input(declared: GraphQLInputType, depth: number): unknown {
    if (!isNonNullType(declared) && this.random.percent(3)) return null;
    const type = getNullableType(declared);
    if (isListType(type)) return this.random.times(0, 3, () => this.input(type.ofType, depth + 1));
    if (isEnumType(type)) return this.random.pick(type.getValues()).name;
    if (!isInputObjectType(type)) return this.random.pick(scalars[type.name] ?? []);
    const fields = Object.values(type.getFields()).filter((f) => f.name !== "_hash" && (depth < 4 || !isInputObjectType(getNamedType(f.type))));
    if (fields.length === 0) return {};
    const chosen = this.random.times(1, this.random.percent(20) ? 2 : 1, () => this.random.pick(fields));
    return Object.fromEntries(chosen.map((field) => [field.name, this.input(field.type, depth + 1)]));
  }

  /** Writes a value as a literal, a variable, a variable's default, or an object with any of those inside. */
  private write(value: unknown, type: GraphQLInputType): string {
    const object = getNullableType(type);
    if (value !== null && isInputObjectType(object) && this.random.percent(50)) {
      const fields = Object.values(object.getFields()).filter(({ name }) => name in (value as object));
      return `{${fields.map((f) => `${f.name}: ${this.write((value as Record<string, unknown>)[f.name], f.type)}`).join(", ")}}`;
    }
    // A list of one may be given as its item.
    const sent: unknown = Array.isArray(value) && value.length === 1 && this.random.percent(50) ? value[0] : value;
    const node = astFromValue(sent, type);
    const literal = node ? print(node) : "null";
    if (this.random.percent(60)) return literal;
    const name = this.name("v");
    const byDefault = this.random.percent(25);
    this.declarations.push(`$${name}: ${type.toString()}${byDefault ? ` = ${literal}` : ""}`);
    if (!byDefault) this.variables[name] = sent;
    return `$${name}`;
  }

  private name(prefix: string): string {
    return `${prefix}${++this.names}`;
  }
}
