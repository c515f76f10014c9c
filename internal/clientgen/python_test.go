package clientgen

import "testing"

func TestPythonClientIsFresh(t *testing.T) {
	const folder = "clients/python/src/ulak/"
	document := servedDocument(t)
	models, err := PythonModels(document)
	if err != nil {
		t.Fatal(err)
	}
	checkGenerated(t, folder+"models.py", models)

	operations, err := Operations(document)
	if err != nil {
		t.Fatal(err)
	}
	checkGenerated(t, folder+"_operations.py", PythonOperations(operations))

	profiles, err := PythonProfiles()
	if err != nil {
		t.Fatal(err)
	}
	checkGenerated(t, folder+"_profiles.py", profiles)
}
