import pytest


@pytest.fixture(scope="session")
def pdf():
    def one_page(content, *forms, page="", trailer=""):
        """A 400x300 page with Helvetica as /F. /X is the first form, and inside each form the next."""
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            "<</Type/Pages/Kids[3 0 R]/Count 1>>",
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]{page}/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>"
            "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
        for number, form in enumerate(forms, 6):
            header = f"/Subtype/Form/BBox[0 0 1000 1000]/Resources<</XObject<</X {number} 0 R>>>>/Length {len(form)}"
            objects.append(f"<<{header}>>stream\n{form}\nendstream")
        body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()

    return one_page
