SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#api",
  deepLinking: true,
  tryItOutEnabled: true,
  // Its default sends the document's URL to another host.
  validatorUrl: null,
});
