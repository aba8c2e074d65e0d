// Takes Mermaid source, and gives { svg } or { cause }.
import mermaid from "../mermaid/mermaid.esm.min.mjs";

mermaid.initialize({ securityLevel: "strict", startOnLoad: false });

onmessage = ({ data }) =>
  mermaid.render("preview", data).then(
    ({ svg }) => postMessage({ svg }),
    (error) => postMessage({ cause: error.message.split("\n")[0] }),
  );
