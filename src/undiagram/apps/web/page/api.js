// The server's routes.

async function post(route, body, type, signal) {
  const response = await fetch(route, { method: "POST", body, headers: { "content-type": type }, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Your edits are kept; start undiagram serve again.");
  });
  if (response.ok) return response;
  throw new Error((await response.json()).detail);
}

const postJson = (route, fields) => post(`api/v1/${route}`, JSON.stringify(fields), "application/json");
const postFile = (route, file, signal) => post(route, file, "application/octet-stream", signal);

export const parse = async (file, query, signal) => (await postFile(`api/v1/parse?${new URLSearchParams(query)}`, file, signal)).json();
export const exported = async ({ diagram, picture }, format) => (await postJson("export", { diagram, picture, format })).text();
export const ask = async (diagram, question) => (await postJson("ask", { diagram, question })).json();

// Each diagram in a file, as the server finds it. Damage is thrown after the last.
export async function* diagramsIn(file, signal) {
  const reader = (await postFile("page/diagrams", file, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const found of lines.map((line) => JSON.parse(line))) {
      if (found.detail) throw new Error(found.detail);
      yield found;
    }
  }
}
