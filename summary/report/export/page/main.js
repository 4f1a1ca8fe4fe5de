// Draws the page for whichever document it holds.

const isSweep = data.schema === "trapline-sweep";
const commandLine = visible(isSweep ? data.command.join(" ") : data.command);
document.title = `${commandLine} · trapline`;
Object.assign(document.getElementById("command"), {textContent: commandLine, title: commandLine});

if (isSweep) {
  showSweep();
} else {
  showOverview();
  showTimeline();
  showProcesses();
  showTables();
  showHistograms();
  showMemory();
  showFlame();
}
