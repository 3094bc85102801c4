// Follows the conversation as it grows.
let height = 0;

function follow() {
  const chat = document.getElementById("chat");
  if (chat.scrollHeight !== height) chat.scrollTop = height = chat.scrollHeight;
}

document.addEventListener("murph:refreshed", follow);
addEventListener("load", follow);
