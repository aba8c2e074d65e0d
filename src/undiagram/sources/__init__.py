"""Files and images to pixels, or to the drawing that they were made from."""

IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff"}
DRAWING_SUFFIXES = {".svg", ".drawio"}
OFFICE_SUFFIXES = {".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm", ".docx", ".docm", ".dotx", ".dotm"}
INPUT_SUFFIXES = IMAGE_SUFFIXES | DRAWING_SUFFIXES | OFFICE_SUFFIXES | {".pdf", ".heic", ".heif"}
# Read where they are named. In a folder they are often exports of the pictures beside them.
SOURCE_SUFFIXES = {".mmd", ".mermaid", ".dot", ".gv", ".excalidraw", ".bpmn"}
