// The page that waits for a slow forge. It reloads once the graph is there, unless the reader has begun to type.

import { element } from "./dom.js";
import { sleep, willPass } from "./network.js";

const field = element("user", HTMLInputElement);
const untouched = () => field.value === field.defaultValue;

for (let waiting = true; waiting && untouched(); ) {
  await sleep(1500);
  const answer = await fetch(location.href).catch(() => undefined);
  waiting = !answer || willPass(answer);
}
if (untouched()) location.reload();
