// File work on the thread pool and in worker threads, a child process and a signal.
const { Worker, isMainThread, parentPort, workerData } = require("worker_threads");
const { execFileSync } = require("child_process");
const { createHash } = require("crypto");
const { once } = require("events");
const fs = require("fs");

async function churn(name) {
  const hash = createHash("sha256");
  for (let i = 0; i < 3000; i++) {
    await fs.promises.writeFile(name, `${name} ${i}`.repeat(1 + (i % 100)));
    hash.update(fs.readFileSync(name));
  }
  return hash.digest("hex");
}

async function main() {
  const workers = ["a", "b", "c", "d"].map((name) => new Worker(__filename, { workerData: name }));
  console.log(await Promise.all([churn("main"), ...workers.map((w) => once(w, "message"))]));
  console.log(execFileSync("cksum", ["main"]).toString());
  const alive = setInterval(() => process.kill(process.pid, "SIGUSR2"), 1000);
  console.log((await once(process, "SIGUSR2"))[0]);
  clearInterval(alive);
}

if (isMainThread) main();
else churn(workerData).then((digest) => parentPort.postMessage(digest));
