"""PDF with a text layer: from lines on pages to paragraphs and notes."""
