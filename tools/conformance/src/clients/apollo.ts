// The example client against Apollo's default cache, with no type policies.

import assert from "node:assert/strict";

import type { ApolloClient } from "@apollo/client";
import { filter, firstValueFrom } from "rxjs";

import { buy, connect } from "../example/client.js";
import { RulesDocument, StockDocument, StorefrontDocument } from "../example/generated.js";
import type { Server } from "../server.js";
import { asAdmin, diverToken } from "./demo.js";

const shop = "chandlery";
const locales = ["en", "pt-BR"];

export async function checkApollo(server: Server): Promise<string> {
  const token = await diverToken(server);
  const methods: string[] = [];
  const start = () =>
    connect(`${server.url}/graphql`, token, (url, request) => {
      methods.push(request?.method ?? "GET");
      return fetch(url, request);
    });

  const client = start();
  await checkViewsSideBySide(client);
  assert.deepEqual(methods.splice(0), ["GET", "POST", "GET", "GET", "GET"], "a query's text is sent once, and then only its hash");
  await start().query({ query: RulesDocument, variables: { locale: "ar", layers: [] } });
  assert.deepEqual(methods.splice(0), ["GET"], "the server knows the hash from another client");

  await checkStorefronts(server, client, methods);
  return "persisted queries; 2 languages by 2 layer choices in one cache; a purchase and a subscription update cached storefronts";
}

async function checkViewsSideBySide(client: ApolloClient): Promise<void> {
  const choices = locales.flatMap((locale) => [[], ["storm_season"]].map((layers) => ({ locale, layers })));
  const answers = [];
  for (const variables of choices) answers.push((await client.query({ query: RulesDocument, variables })).data);
  const ladders = answers.map((data) => JSON.stringify(data?.setting?.revision?.ruleset?.view.difficultyLadder));
  assert.equal(new Set(ladders).size, choices.length, "each choice reads differently");
  assert.deepEqual(choices.map((variables) => client.readQuery({ query: RulesDocument, variables })), answers, "no answer overwrote another");
}

async function checkStorefronts(server: Server, client: ApolloClient, methods: string[]): Promise<void> {
  const cached = () =>
    locales.map((locale) => {
      const front = client.readQuery({ query: StorefrontDocument, variables: { shop, locale } })?.setting?.shop;
      const rope = front?.items.nodes.find(({ key }) => key === "rope");
      return { name: rope?.name.plain, stock: Number(rope?.state.stock), cents: cents(front?.wallet?.balance) };
    });
  for (const locale of locales) await client.query({ query: StorefrontDocument, variables: { shop, locale } });
  const before = cached();
  assert.equal(new Set(before.map(({ name }) => name)).size, locales.length, "each storefront keeps its language");

  methods.length = 0;
  const paid = cents(await buy(client, shop, "rope", 3));
  assert(paid > 0);
  assert.deepEqual(cached(), before.map((front) => ({ ...front, stock: front.stock - 3, cents: front.cents - paid })));
  assert(!methods.includes("GET"), "nothing was fetched again");
  await assert.rejects(buy(client, shop, "rope", 100_000), /Sold out/);

  const stocks = client.subscribe({ query: StockDocument, variables: { shop } });
  const restocked = firstValueFrom(stocks.pipe(filter(({ data }) => data?.stockChanged.itemKey === "rope" && data.stockChanged.stock === 42)));
  await asAdmin(server, `mutation { shopStockSet(input: { setting: "tidewrack", shop: "${shop}", item: "rope", stock: 42 }) { state { id } } }`);
  await restocked;
  assert.deepEqual(cached().map(({ stock }) => stock), [42, 42]);
}

function cents(money: string | undefined): number {
  return Number(money?.replace(".", ""));
}
