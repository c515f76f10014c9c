
// The server writes and reads times in UTC; the viewer sees and types them in their own zone.
for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[type=datetime-local]"))) {
  if (input.defaultValue) {
    const moment = new Date(`${input.defaultValue}Z`);
    input.valueAsNumber = moment.getTime() - moment.getTimezoneOffset() * 60_000;
  }
  input.form?.addEventListener("formdata", ({ formData }) => {
    if (input.value && formData.get("period") === "custom") formData.set(input.name, new Date(input.value).toISOString());
    else formData.delete(input.name);
  });
}

// Empty filters are left out of the address.
document.querySelector(".filters")?.addEventListener("formdata", (event) => {
  const { formData } = /** @type {FormDataEvent} */ (event);
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});
