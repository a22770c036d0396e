// Accepts the invitation to be a host, and goes on to the table's page. If that fails, a reload tells why.

const answer = await fetch("accept", { method: "POST" }).catch(() => null);
if (answer?.ok) location.replace(`${(await answer.json()).path}#table`);
else location.reload();
