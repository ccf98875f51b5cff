// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {ERC1155} from "@openzeppelin/contracts/token/ERC1155/ERC1155.sol";
import {ERC1155Supply} from "@openzeppelin/contracts/token/ERC1155/extensions/ERC1155Supply.sol";

contract Dollar is ERC20("Test Dollar", "TUSD") {
    constructor() {
        _mint(msg.sender, 1_000_000e6);
    }

    function decimals() public pure override returns (uint8) {
        return 6;
    }

    function burn(uint256 amount) external {
        _burn(msg.sender, amount);
    }
}

/// The whole range of a balance, and a name beyond ASCII.
contract Giant is ERC20(unicode"Géant 巨", "BIG") {
    constructor() {
        _mint(tx.origin, type(uint256).max);
    }
}

contract Factory {
    Giant public made;

    function make() external {
        made = new Giant();
    }
}

contract Art is ERC721("Test Art", "ART") {
    uint256 public totalSupply;

    function mint(address to, uint256 id) external {
        totalSupply++;
        _mint(to, id);
    }

    function burn(uint256 id) external {
        totalSupply--;
        _burn(id);
    }
}

contract Items is ERC1155Supply {
    constructor() ERC1155("") {}

    function mint(address to, uint256 id, uint256 amount) external {
        _mint(to, id, amount, "");
    }

    function burn(uint256 id, uint256 amount) external {
        _burn(msg.sender, id, amount);
    }

    function send(address to, uint256 id, uint256 amount) external {
        safeTransferFrom(msg.sender, to, id, amount, "");
    }

    function mintBatch(address to, uint256 amount) external {
        _mintBatch(to, list(1, 2, 1), list(amount, 2 * amount, 3 * amount), "");
    }

    function sendBatch(address to, uint256 amount) external {
        safeBatchTransferFrom(msg.sender, to, list(1, 2, 1), list(amount, amount, 1), "");
    }

    function list(uint256 a, uint256 b, uint256 c) private pure returns (uint256[] memory all) {
        all = new uint256[](3);
        (all[0], all[1], all[2]) = (a, b, c);
    }
}

library ItemEvents {
    event Transfer(address indexed from, address indexed to, uint256 indexed id);
}

/// Logs both shapes of Transfer.
contract Hybrid is ERC20("Test Hybrid", "HYB") {
    mapping(address => uint256) public itemsOf;
    uint256 public items;

    function mint(address to, uint256 amount) external {
        _mint(to, amount);
        itemsOf[to]++;
        emit ItemEvents.Transfer(address(0), to, ++items);
    }
}

/// Like WETH9, it logs no Transfer when it mints or burns.
contract Wrapped {
    string public constant name = "Wrapped Coin";
    string public constant symbol = "WCOIN";
    uint8 public constant decimals = 18;
    mapping(address => uint256) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint256 amount);
    event Deposit(address indexed owner, uint256 amount);
    event Withdrawal(address indexed owner, uint256 amount);

    receive() external payable {
        deposit();
    }

    function deposit() public payable {
        balanceOf[msg.sender] += msg.value;
        emit Deposit(msg.sender, msg.value);
    }

    function withdraw(uint256 amount) external {
        balanceOf[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
        emit Withdrawal(msg.sender, amount);
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        emit Transfer(msg.sender, to, amount);
        return true;
    }

    function totalSupply() external view returns (uint256) {
        return address(this).balance;
    }
}

/// Logs a wrapper's Deposit, and is no token.
contract Vault {
    event Deposit(address indexed owner, uint256 amount);

    function deposit() external payable {
        emit Deposit(msg.sender, msg.value);
    }

    function destroy(address payable heir) external {
        selfdestruct(heir);
    }
}

contract Mayfly {
    constructor(address payable heir) payable {
        selfdestruct(heir);
    }
}

/// Moves coins in ways that no receipt shows.
contract Payer {
    constructor() payable {}

    function split(address payable first, address payable second) external payable {
        first.transfer(msg.value / 2);
        second.transfer(msg.value / 3);
    }

    function payAndRevert(address payable to) external payable {
        to.transfer(msg.value);
        revert("undone");
    }

    function payDespiteRevert(address payable unpaid, address payable paid) external payable {
        try this.payAndRevert{value: msg.value}(unpaid) {} catch {
            paid.transfer(msg.value);
        }
    }

    function payThroughMayfly(address payable heir) external payable {
        new Mayfly{value: msg.value}(heir);
    }
}

/// Its balances all grow at once, with no log.
contract Rebasing is ERC20("Test Stake", "STAKE") {
    uint256 private factor = 1;

    constructor() {
        _mint(msg.sender, 1_000_000);
    }

    function rebase() external {
        factor++;
    }

    function balanceOf(address holder) public view override returns (uint256) {
        return super.balanceOf(holder) * factor;
    }

    function totalSupply() public view override returns (uint256) {
        return super.totalSupply() * factor;
    }
}

/// Logs the amount sent, and keeps a tenth of it.
contract Toll {
    uint256 public constant totalSupply = 1_000_000;
    mapping(address => uint256) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint256 amount);

    constructor() {
        balanceOf[msg.sender] = totalSupply;
        emit Transfer(address(0), msg.sender, totalSupply);
    }

    function transfer(address to, uint256 amount) external {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount - amount / 10;
        balanceOf[address(this)] += amount / 10;
        emit Transfer(msg.sender, to, amount);
    }
}

/// Keeps what is sent to the zero address in its supply, which hides no holder.
contract Hoarder is ERC20("Test Hoard", "HOARD") {
    constructor() {
        _mint(msg.sender, 1_000);
        _burn(msg.sender, 300);
    }

    function totalSupply() public pure override returns (uint256) {
        return 1_000;
    }
}

/// Answers 5 for most holders, and misbehaves for the first four addresses.
contract Awkward {
    function balanceOf(address holder) external pure returns (uint256) {
        if (holder == address(1)) {
            while (true) {}
        }
        require(holder != address(2), "missing trie node");
        if (holder == address(3)) {
            assembly {
                return(0, 4)
            }
        }
        if (holder == address(4)) {
            assembly {
                mstore(0, 9)
                return(0, 500000)
            }
        }
        return 5;
    }
}

/// Has the aggregate3 of Multicall3.
contract Aggregator {
    struct Request {
        address target;
        bool allowFailure;
        bytes input;
    }

    struct Reply {
        bool success;
        bytes output;
    }

    function aggregate3(Request[] memory requests) external returns (Reply[] memory replies) {
        replies = new Reply[](requests.length);
        for (uint256 i = 0; i < requests.length; i++) {
            (bool success, bytes memory output) = requests[i].target.call(requests[i].input);
            require(success || requests[i].allowFailure);
            replies[i] = Reply(success, output);
        }
    }
}
