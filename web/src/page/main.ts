import "../umbel.js";
import { startBenchmark } from "./benchmark.js";
import { FilePanel } from "./files.js";
import { startPlanner } from "./planner.js";
import { startPlayground } from "./playground.js";

startPlayground();
startPlanner();
new FilePanel();
startBenchmark();
