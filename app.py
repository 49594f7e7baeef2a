"""Start the ResSDE-Net page: python app.py --help"""

from app.hosting.server import create_page, read_options, serve

options = read_options()
demo = create_page(options)

if __name__ == "__main__":
    serve(demo, options)
