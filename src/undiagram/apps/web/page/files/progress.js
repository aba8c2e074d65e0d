// Says what is being read, for how long, and lets the user stop it. One job runs at a time.
import { byId, say } from "../dom.js";

let queue = Promise.resolve();

async function run(job) {
  const [stopper, start] = [new AbortController(), Date.now()];
  const clock = setInterval(() => (byId("elapsed").textContent = `${Math.round((Date.now() - start) / 1000)} s`), 1000);

  // Without a share, the bar only shows that work goes on.
  function tell(words, share) {
    byId("doing").textContent = `${words}…`;
    if (share) byId("bar").value = share;
    else byId("bar").removeAttribute("value");
  }

  byId("stop").onclick = () => stopper.abort();
  byId("elapsed").textContent = "";
  byId("progress").hidden = false;
  try {
    await job(tell, stopper.signal);
  } catch (error) {
    if (!stopper.signal.aborted) throw error;
    say("Stopped.");
  } finally {
    clearInterval(clock);
    byId("progress").hidden = true;
  }
}

// `job` takes a function that tells its progress, and a signal that it should stop.
export function withProgress(job) {
  const running = queue.then(() => run(job));
  queue = running.catch(() => {});
  return running;
}
