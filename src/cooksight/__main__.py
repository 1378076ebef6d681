"""`python -m cooksight`, which launchers such as `accelerate launch -m cooksight` need."""

from cooksight.cli import main

if __name__ == "__main__":
    main()
