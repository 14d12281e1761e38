// A made-up game that has every shape, every form of reference and awkward names.

import { Random } from "../random.js";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export interface Kind {
  name: string;
  /** The names that the manual promises. */
  type: string;
  one: string;
  many: string;
  definitions: Record<string, JsonObject>;
}

/** A definition, as a kind and a key. */
export type Address = [kind: string, key: string];

export const setting = "conformance";

export const french: Record<string, string> = {
  Amber: "Ambre", Bolt: "Éclair", Fog: "Brume", "Fog 10": "Brume 10", "Fog 2": "Brume 2", Ward: "écu", 'Say "go"\n': "Dis « va »",
};
export const words = [...Object.keys(french), "Zephyr", "Ünder", "eel"];
export const integers = [-1, 0, 1, 2, 3];
export const floats = [-0.5, 1, 2.25, 1e21];
export const bigIntegers = [-5_000_000_000, 7, 9_007_199_254_740_991];

const keys = (prefix: string, count: number) => Array.from({ length: count }, (_, i) => `${prefix}${i + 1}`);
export const keysOf = { schools: keys("school", 3), classes: keys("class", 4), reagents: keys("reagent", 5), spells: keys("spell", 24) };

const random = new Random(0);
const maybe = <T>(value: T) => (random.percent(65) ? value : undefined);
const word = () => random.pick(words);

function kind(name: string, names: string, ofKind: string[], make: (key: string) => JsonObject): Kind {
  const [type = "", one = "", many = ""] = names.split(" ");
  const definitions = Object.fromEntries(ofKind.map((key) => [key, make(key)]));
  return { name, type, one, many, definitions: canonical(definitions) as Kind["definitions"] };
}

/** Sorts keys, as compiling does, and drops what is undefined. */
function canonical(value: Json): Json {
  if (Array.isArray(value)) return value.map(canonical);
  if (typeof value !== "object" || value === null) return value;
  const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(members.flatMap(([key, inner]) => (inner === undefined ? [] : [[key, canonical(inner)]])));
}

const spell = (): JsonObject => ({
  name: word(),
  desc: maybe(random.times(0, 2, word)),
  level: random.pick(integers),
  power: maybe(random.pick(floats)),
  seed: random.pick(bigIntegers),
  ritual: random.pick([true, false, null]),
  grid: maybe(random.times(1, 2, () => random.times(0, 2, () => random.pick([...integers, null])))),
  mixed: random.pick<Json>([1, "one", [1], { one: 1 }]),
  damage: maybe({ id: word(), by_level: { 1: "1d6", 5: "2d6" }, area: maybe({ label: word(), size: random.pick(integers) }) }),
  school: random.pick(keysOf.schools),
  classes: random.times(0, 3, () => ({ index: random.pick(keysOf.classes), name: word() })),
  costs: maybe(random.times(0, 2, () => ({ reagentId: random.pick([...keysOf.reagents, "any"]), amount: random.pick(integers) }))),
  yields: maybe({ [random.pick(keysOf.reagents)]: 1 }),
  summons: maybe(random.pick([{ type: "class", ref: random.pick(keysOf.classes) }, { type: "school", ref: random.pick(keysOf.schools) }])),
});

const rarities = ["common", "very-rare", "true", "epic"];
const recipe = (depth: number): JsonObject => ({ label: word(), steps: depth > 0 ? random.times(0, 2, () => recipe(depth - 1)) : undefined });

const awkward = (): JsonObject => ({
  id: random.pick(integers), _id: word(), __x: maybe(word()), not: random.percent(50), "hit-die": random.pick(integers),
  имя: word(), Tags: { a: word() }, tags: { b: random.pick(integers) },
});

export const kinds: Kind[] = [
  kind("spells", "Spell spell spells", keysOf.spells, spell),
  kind("schools", "School school schools", keysOf.schools, () => ({ name: word() })),
  kind("classes", "Class class classes", keysOf.classes, (index) => ({ index, name: word(), die: random.pick(integers) })),
  kind("reagents", "Reagent reagent reagents", keysOf.reagents, () => ({
    name: word(), rarity: random.pick(rarities), weight: maybe(random.pick(integers)), recipe: maybe(recipe(2)),
  })),
  ...Object.entries({
    "5e-spells": "Kind5eSpell kind5eSpell kind5eSpells",
    "loot-table": "LootTable lootTable lootTables",
    loot_table: "Loot_table loot_table loot_tables",
    query: "KindQuery query queries",
    card: "Card card cards",
    card_filter: "Card_filter card_filter card_filters",
  }).map(([name, names]) => kind(name, names, keys("odd", 3), awkward)),
];

const declarations: JsonObject = {
  spells: {
    references: [
      { path: "school", kind: "schools" },
      { path: "classes[].index", kind: "classes" },
      { path: "costs[].reagentId", kind: "reagents", except: ["any"] },
      { path: "yields{}", kind: "reagents" },
      { path: "summons.ref", kind: "classes", when: { type: "class" } },
      { path: "summons.ref", kind: "schools", when: { type: "school" } },
    ],
  },
  reagents: {
    schema: {
      description: 'Something to """grind""".',
      required: ["name", "rarity"],
      properties: { name: { type: "string" }, rarity: { enum: rarities }, weight: { type: "number" }, recipe: { $ref: "#/$defs/recipe" } },
      $defs: { recipe: { required: ["label"], properties: { label: { type: "string" }, steps: { items: { $ref: "#/$defs/recipe" } } } } },
    },
  },
};

const text = (value: Json | undefined) => value as string;
const objects = (value: Json | undefined) => (value ?? []) as JsonObject[];

/** What each field made for a reference must resolve to, given its parent. */
export const links: Record<string, (parent: JsonObject) => Address | Address[] | null> = {
  "Spell.school": (spell) => ["schools", text(spell.school)],
  "Spell.classes": (spell) => objects(spell.classes).map((stub): Address => ["classes", text(stub.index)]),
  "Spell.yields_ref": (spell) => (spell.yields ? Object.keys(spell.yields).map((key): Address => ["reagents", key]) : null),
  "Spell__classes.index_ref": (stub) => ["classes", text(stub.index)],
  "Spell__costs.reagent": (cost) => (cost.reagentId === "any" ? null : ["reagents", text(cost.reagentId)]),
  "Spell__summons.ref": (summons) => [summons.type === "class" ? "classes" : "schools", text(summons.ref)],
};

/** The keys that a spell names. Keys are unique across kinds here. */
export function keysNamedBy(spell: JsonObject): unknown[] {
  return [
    spell.school, (spell.summons as JsonObject | undefined)?.ref, ...Object.keys(spell.yields ?? {}),
    ...objects(spell.classes).map((stub) => stub.index), ...objects(spell.costs).map((cost) => cost.reagentId),
  ];
}

/** The game as a package folder. */
export function packageFiles(): Record<string, string> {
  const maps: [string, JsonObject][] = [
    ...kinds.map((k): [string, JsonObject] => [k.name, k.definitions]),
    ["kinds", declarations],
    ["translations", { fr: { _meta: { locale: "fr" }, strings: french } }],
  ];
  const files: JsonObject = {
    "package.json": {
      schemaVersion: 1, packageId: "conformance.base", version: "1.0.0",
      content: maps.map(([name]) => ({ kind: name, sourcePath: `${name}.json`, artifactPath: `${name}/all.json` })),
    },
    [`settings/${setting}.json`]: { schemaVersion: 1, settingId: setting, packages: [{ packageId: "conformance.base", versionRange: "*" }] },
    ...Object.fromEntries(maps.map(([name, map]) => [`${name}.json`, map])),
  };
  return Object.fromEntries(Object.entries(files).map(([path, json]) => [path, JSON.stringify(json)]));
}
