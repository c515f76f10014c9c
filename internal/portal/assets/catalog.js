// A long index of event types opens at the one that is shown.
const chosenType = document.getElementById("chosen-type");
chosenType?.parentElement?.scrollTo(0, chosenType.offsetTop - chosenType.parentElement.clientHeight / 2);
