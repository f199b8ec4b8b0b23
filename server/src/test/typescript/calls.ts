// Calls that a client generated from openapi.yaml must accept, and some that it must refuse. They are compiled, not run.
import createClient from "openapi-fetch";
import type { components, paths } from "./tamis.js";

const api = createClient<paths>({ baseUrl: "http://127.0.0.1:8420" });
const ann = { path: { name: "ann" } };
const cheap = { path: { name: "ann", id: "cheap" } };

const receipt = await api.POST("/v1/messages", { params: { query: { topic: ["lots"] } }, body: { price: 12.5 } });
receipt.data?.ids satisfies string[] | undefined;
receipt.error?.detail satisfies string | undefined;
await api.POST("/v1/messages", { body: [{ price: 1 }, { price: 2 }] });

await api.PUT("/v1/subscribers/{name}", { params: ann, body: {} });
await api.PUT("/v1/subscribers/{name}", {
  params: ann,
  body: { webhook: "https://example.org/hook", digest: { interval: 3600 }, quotas: { subscriptions: 5 } },
});
(await api.GET("/v1/subscribers")).data?.subscribers[0].name satisfies string | undefined;

const subscription = "/v1/subscribers/{name}/subscriptions/{id}";
await api.PUT(subscription, { params: cheap, body: { filter: "price < $max", params: { max: 20 } } });
await api.PUT(subscription, { params: cheap, body: { pattern: { source: ["shop"] }, paused: true } });
await api.POST("/v1/subscriptions", { body: [{ subscriber: "ann", id: "all", filter: "TRUE" }] });
await api.POST("/v1/preview", { body: { filter: "price < 20" } });
await api.POST("/v1/explain", { body: { subscription: { filter: "price < 20" }, message: { price: 12 } } });

await api.PATCH("/v1/subscribers/{name}/context", { params: ann, body: { zone: 7, gone: null } });
await api.POST("/v1/context", { body: [{ subscriber: "ann", context: { zone: 7 } }] });

const page = await api.GET("/v1/subscribers/{name}/notifications", { params: { ...ann, query: { wait: 30 } } });
for (const { cursor, body } of page.data?.notifications ?? []) {
  if (typeof body === "object" && body.price === 12.5) {
    await api.POST("/v1/subscribers/{name}/ack", { params: ann, body: { cursor } });
  }
}

const delivery = "/v1/subscribers/{name}/deliveries/{id}";
await api.PUT(delivery, {
  params: cheap,
  body: { url: "https://example.org/hook", headers: { "X-Key": "hush" }, template: { text: "{{body.who}}" }, batch: 5 },
});
await api.PUT(subscription, { params: cheap, body: { filter: "TRUE", delivery: "chat" } });
(await api.GET(`${delivery}/failed`, { params: cheap })).data?.notifications[0].cause satisfies string | undefined;
await api.POST(`${delivery}/resend`, { params: cheap, body: { failed: true } });
await api.POST(`${delivery}/secret`, { params: cheap, body: { overlap: 3600 } });

await api.PUT("/v1/groups/{name}", { params: ann, body: { subscribers: "user-*" } });
const claimed = await api.POST("/v1/groups/{name}/claim", { params: { ...ann, query: { limit: 10, wait: 20 } } });
const receipts = claimed.data?.claims.map(claim => claim.receipt) ?? [];
await api.POST("/v1/groups/{name}/ack", { params: ann, body: { receipts } });

await api.PUT("/v1/feeds/{name}", { params: ann, body: { url: "https://example.org/feed" } });
await api.PUT("/v1/publishers/{name}/patterns/{id}", { params: cheap, body: { defaults: { site: "eBay" } } });

// @ts-expect-error: no such key
({ filtr: "TRUE" }) satisfies components["schemas"]["Subscription"];
// @ts-expect-error: a cursor is a string
await api.POST("/v1/subscribers/{name}/ack", { params: ann, body: { cursor: 7 } });
// @ts-expect-error: a feed needs its URL
await api.PUT("/v1/feeds/{name}", { params: ann, body: {} });
